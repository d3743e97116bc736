# Tables and reports, for the paper, for each of its scenarios and for each further study.


rule aggregate:
    """Means, paired differences and verdicts."""
    input:
        unpack(final_inputs("aggregate")),
    output:
        **in_folder("results/{name}", AGGREGATES),
    log:
        "results/logs/{name}/aggregate.log",
    wildcard_constraints:
        name=one_of(PLAN.targets),
    localrule: True
    conda:
        CONDA_FILE
    resources:
        mem_mb=growing(1000),
        runtime=growing(20),
    params:
        script=script("aggregate"),
    shell:
        "{params.script} {input.order:q} &> {log:q}"


for target in PLAN.targets:

    rule:
        name:
            target
        input:
            unpack(final_inputs("report", target)),
        output:
            **report_outputs(target),
        log:
            f"results/logs/{target}/report.log",
        localrule: True
        conda:
            CONDA_FILE
        resources:
            mem_mb=growing(1000),
            runtime=growing(10),
        params:
            script=script("report"),
        shell:
            "{params.script} {input.order:q} &> {log:q}"
