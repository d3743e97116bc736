# Applied to every run, on top of any --profile.
scheduler: greedy
rerun-incomplete: true
rerun-triggers: mtime # the digests in the paths stand for code and settings
nolock: true # the workflow holds a lock of the operating system, which a kill cannot leave behind
show-failed-logs: true
