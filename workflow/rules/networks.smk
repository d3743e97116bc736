# Networks from the user's own tables.


rule networks:
    input:
        NETWORK_REPORTS,


rule network:
    """What `bernstein-ggm infer` does."""
    input:
        unpack(final_inputs("network")),
    output:
        **network_outputs(),
    log:
        "results/logs/networks/{name}.log",
    wildcard_constraints:
        name=one_of(table.name for table in CONFIG.tables),
    conda:
        CONDA_FILE
    threads: 4
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        script=script("network"),
    shell:
        "{params.script} {input.order:q} {threads} &> {log:q}"
