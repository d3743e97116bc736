# The five stages. A file holds one block of replicates of one cell.


rule graph:
    """Draw the true graphs."""
    output:
        block_file("graph"),
    log:
        block_log("graph"),
    conda:
        CONDA_FILE
    resources:
        mem_mb=memory("graph"),
        runtime=minutes("graph"),
    params:
        script=script("graph"),
        order=order("graph"),
    shell:
        "{params.script} {params.order:q} {output:q} &> {log:q}"


rule data:
    """Simulate samples from them."""
    input:
        graph=earlier("data", "graph"),
    output:
        block_file("data"),
    log:
        block_log("data"),
    conda:
        CONDA_FILE
    resources:
        mem_mb=memory("data"),
        runtime=minutes("data"),
    params:
        script=script("data"),
        order=order("data"),
    shell:
        "{params.script} {params.order:q} {output:q} {input.graph:q} &> {log:q}"


rule transform:
    """Apply every transform."""
    input:
        data=earlier("transform", "data"),
    output:
        block_file("transform"),
    log:
        block_log("transform"),
    conda:
        CONDA_FILE
    resources:
        mem_mb=memory("transform"),
        runtime=minutes("transform"),
    params:
        script=script("transform"),
        order=order("transform"),
    shell:
        "{params.script} {params.order:q} {output:q} {input.data:q} &> {log:q}"


rule estimate:
    """Fit every estimator, without the true graph."""
    input:
        transform=earlier("estimate", "transform"),
    output:
        block_file("estimate"),
    log:
        block_log("estimate"),
    conda:
        CONDA_FILE
    resources:
        mem_mb=memory("estimate"),
        runtime=minutes("estimate"),
    params:
        script=script("estimate"),
        order=order("estimate"),
    shell:
        "{params.script} {params.order:q} {output:q} {input.transform:q} &> {log:q}"


rule score:
    """Compare the estimates with the true graph."""
    input:
        graph=earlier("score", "graph"),
        estimate=earlier("score", "estimate"),
    output:
        block_file("score"),
    log:
        block_log("score"),
    conda:
        CONDA_FILE
    resources:
        mem_mb=memory("score"),
        runtime=minutes("score"),
    params:
        script=script("score"),
        order=order("score"),
    shell:
        "{params.script} {params.order:q} {output:q} {input.graph:q} {input.estimate:q} &> {log:q}"
