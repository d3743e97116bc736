# The plan, and the glue between it and the rules.

import os
import re
import shlex
import sys
from pathlib import Path

ROOT = Path(str(workflow.current_basedir)).parents[1]
if (ROOT / "src").is_dir():  # a checkout runs its own code
    sys.path.insert(0, str(ROOT / "src"))

from bernstein_ggm.core.errors import InputError
from bernstein_ggm.study import PAPER, resources as requests
from bernstein_ggm.study.finals import AGGREGATES, NETWORK_FILES, Finals, in_folder
from bernstein_ggm.study.folder import claim_folder, import_path
from bernstein_ggm.study.loading import load_config, refuse_repeated_keys, with_defaults
from bernstein_ggm.study.plan import Plan

CONDA_FILE = ROOT / "envs" / "environment.yaml"
UNDER_CONDA = any(m.name == "CONDA" for m in workflow.deployment_settings.deployment_method)
# Where results/ lies: here, or under the prefix of a module.
FOLDER = Path(workflow.modifier.path_modifier.modify("results", "output")).parent


def refusing(function):
    """Show a refusal as its message alone, where Snakemake would add a traceback."""

    def call(*arguments):
        try:
            return function(*arguments)
        except InputError as error:
            print(f"Error: {error}", file=sys.stderr, flush=True)
            os._exit(1)

    return call


for config_file in workflow.config_settings.configfiles:
    refusing(refuse_repeated_keys)(Path(config_file))
CONFIG = refusing(load_config)(config)
PLAN = Plan(CONFIG, CONDA_FILE if UNDER_CONDA else None)
FINALS = Finals(PLAN, with_defaults(config), FOLDER)
NETWORK_REPORTS = [
    file
    for table in CONFIG.tables
    for file in in_folder(f"results/networks/{table.name}", NETWORK_FILES).values()
]


onstart:
    refusing(claim_folder)(FOLDER)
    if workflow.local_exec:
        # The limit on submissions keeps one timer going per finished job, which soon costs more
        # than the jobs do.
        workflow.scheduler.job_rate_limiter = None


def script(name):
    """The command that starts a script, where it can import this package."""
    python = "python" if UNDER_CONDA else sys.executable
    search = os.pathsep.join(filter(None, [import_path(), os.environ.get("PYTHONPATH")]))
    words = ["env", f"PYTHONPATH={search}", python, "-P", str(ROOT / "scripts" / f"{name}.py")]
    return lambda wildcards: shlex.join(words)


def block_file(stage):
    return f"results/work/{{cell}}/{stage}/{{block}}.{{digest}}.pickle"


def block_log(stage):
    return f"results/logs/{{cell}}/{stage}/{{block}}.{{digest}}.log"


def stage_job(stage, wildcards):
    return refusing(PLAN.find)(stage, wildcards.cell, wildcards.block, wildcards.digest)


def earlier(stage, source):
    return lambda wildcards: stage_job(stage, wildcards).inputs[source].file


def order(stage):
    return lambda wildcards: stage_job(stage, wildcards).order


def memory(stage):
    return lambda wildcards, attempt: attempt * requests.memory_mb(stage_job(stage, wildcards))


def minutes(stage):
    return lambda wildcards, attempt: attempt * requests.minutes(stage_job(stage, wildcards))


def forced_names():
    """A bare --forcerun, which Snakemake ignores, stands for the targets."""
    settings = workflow.dag_settings
    bare = not settings.forcerun and {"--forcerun", "-R"} & set(sys.argv)
    return (settings.targets or [PAPER]) if bare else settings.forcerun


def final_inputs(rule, name=None):
    def inputs(wildcards):
        job = refusing(FINALS.job)(rule, name or wildcards.name)
        if name in forced_names():  # redo it from its first stage
            for cell in PLAN.cells(name):
                workflow.dag.forcefiles.update(str(FOLDER / f) for f in PLAN.files(cell, "graph"))
        return {"order": job.order_file, "files": job.inputs}

    return inputs


def growing(amount):
    return lambda wildcards, attempt: attempt * amount


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def report_outputs(target):
    files = FINALS.report_files(target)
    files["report"] = report(files["report"], category="Reports", labels={"study": target})
    if "paper_layout" in files:
        files["paper_layout"] = directory(files["paper_layout"])
    return files


def network_outputs():
    """`update` has Snakemake put an earlier network back if the job fails."""
    files = in_folder("results/networks/{name}", NETWORK_FILES)
    files["report"] = report(files["report"], category="Networks", labels={"table": "{name}"})
    return {key: update(file) for key, file in files.items()}
