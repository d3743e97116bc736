"""What the titles of rows and columns say about them. Patterns are matched to `plain` labels."""

import re
import unicodedata
from collections.abc import Iterable

_GENE = "(gene|probe|probeset|feature|transcript|protein|locus|orf|tracking|target)"
_SOURCE = "(ensembl|ensg|entrez|ncbi|hgnc|mgi|refseq|uniprot|hugo|affy|external|official)"
_ID = "(stableid|id|identifier|name|symbol|accession|number|no|tag)"
_SAMPLE = "(sample|patient|subject|array|specimen|individual|donor|barcode|mouse|animal)"
_SAMPLE_ID = f"({_SAMPLE}|run|cell|library){_ID}s?"

# Titles of a column of names. The last is strict enough for numbers: IDS and NOS are genes.
GENE_TITLE = re.compile(f"{_SOURCE}?{_GENE}s?({_ID}s?)?|{_SOURCE}({_ID}s?)?|symbols?|idref")
SAMPLE_TITLE = re.compile(f"{_SAMPLE}s?|{_SAMPLE_ID}")
NAME_TITLE = re.compile(
    f"{_SOURCE}?{_GENE}({_ID}s?)?|{_SOURCE}({_ID}s?)?|{_SAMPLE}|{_SAMPLE_ID}"
    "|id|idref|identifier|names?|symbols?|accession"
)
COUNTER_TITLE = re.compile(r"|x|index|rows?(name|number|id)?s?|obs|no|nr|unnamed\d+")

_PLACE = (
    "(chr|chrom|chromosome|seqnames?|start|end|stop|strand|length|width|position|biotype"
    "|description|class)"
)
_PART = "(gene|transcript|tx|exon|exonic|cds|chr|chrom|chromosome|feature|effective|eff|sample)"
_TOTALS = "(grand|row|col|column)?(totals?|sums?|means?|average|avg|median|stdev|variance)"

# Numbers that are neither a gene nor a sample, wherever they stand.
ANNOTATION = re.compile(
    f"{_PART}*{_PLACE}(position|pos|site|name|label|id)?(bp|kb|nt)?|{_PART}+(len|size|type)"
    f"|{NAME_TITLE.pattern}|{_TOTALS}(counts?|reads|expression)?|unnamed\\d+"
)
# Numbers about genes. As a gene's own name, some of these are real: GC, GI, MAX.
ABOUT_GENES = re.compile(
    "(percent(age)?)?(gene)?gc(content|percent)?|gi|len|pos|loc|tss|size|min|max|sd|var|taxid"
    "|score|rank"
    "|gweight|basemean|aveexpr|logcpm|log2?(fc|foldchange)|foldchange|lfcse|stat|fdr"
    "|(adj)?[pq]val(ue)?|padj|(num|n)?exons?(count)?"
)
# Numbers about samples.
ABOUT_SAMPLES = re.compile(
    "(batch|group|label|condition|treatment|sex|gender|age|outcome|status|phenotype|genotype"
    "|diagnosis|disease|tissue|celltype|subtype|type|stage|grade|response|target|replicate|time"
    "|timepoint|day|dose|plate|lane|cohort|cluster|bmi|librarysize|libsize|eweight)(id|years)?"
)
# Rows that HTSeq, STAR and featureCounts add below or above the genes. Matched as written.
COUNTER_SUMMARY = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|Unassigned_\w+"
    r"|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
)
_PUNCTUATION = re.compile(r"[\W_]+")


def folded(name: str) -> str:
    """A name in one letter case, and with one way of writing each accent."""
    return unicodedata.normalize("NFKC", name).casefold()


def plain(label: object) -> str:
    """A label without case or punctuation, for comparing it with known names."""
    return _PUNCTUATION.sub("", folded(str(label)))


def listing(names: Iterable[object], most: int = 5) -> str:
    """The first few names, for a message."""
    quoted = [repr(str(name)[:60]) for name in names]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more
