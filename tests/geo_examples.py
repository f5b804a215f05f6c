"""Small invented files in GEO's formats, with the oddities of real ones."""

import gzip

MATRIX = (
    '!Series_title\t"An invented study"\n'
    '!Series_geo_accession\t"GSE1001"\n'
    '!Series_type\t"Expression profiling by array"\n'
    '!Series_supplementary_file\t"ftp://files.test/GSE1001_RAW.tar"\n'
    '!Series_supplementary_file\t"ftp://files.test/GSE1001_counts.csv.gz"\n'
    '!Series_platform_id\t"GPL7"\n'
    '!Series_platform_id\t"GPL8"\n'
    "\n"
    '!Sample_title\t"first"\t"second"\t"third µ"\n'
    '!Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"\n'
    '!Sample_source_name_ch1\t"tumour"\t"normal\rtissue"\t"tumour"\n'
    '!Sample_organism_ch1\t"Homo sapiens"\t"Homo sapiens"\t"Homo sapiens"\n'
    '!Sample_characteristics_ch1\t"grade: 3"\t"age:61"\t"Grade: 1"\n'
    '!Sample_characteristics_ch1\t"age: 50"\t""\t"age: NA"\n'
    '!Sample_platform_id\t"GPL7"\t"GPL7"\t"GPL7"\n'
    '!Sample_data_row_count\t"3"\t"3"\t"2"\n'
    "!series_matrix_table_begin\n"
    '"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"\n'
    "007\t1.5\t2.5\t\n"
    '"NA"\t-3\tnull\t4\n'
    "12\t5\t6\t7e1\n"
    "!series_matrix_table_end\n"
)
EMPTY_MATRIX = (
    MATRIX[: MATRIX.index("007\t")].replace("by array", "by high throughput sequencing")
    + "!series_matrix_table_end\n"
).replace('"3"\t"3"\t"2"', '"0"\t"0"\t"0"')


def _sample(number, title, source, characteristics, platform, rows):
    return (
        f"^SAMPLE = GSM{number}\n!Sample_title = {title}\n!Sample_geo_accession = GSM{number}\n"
        f"!Sample_source_name_ch1 = {source}\n!Sample_organism_ch1 = Homo sapiens\n"
        + "".join(f"!Sample_characteristics_ch1 = {cell}\n" for cell in characteristics)
        + f"!Sample_platform_id = {platform}\n!Sample_data_row_count = {len(rows)}\n#VALUE = 2^signal\n"
        + "!sample_table_begin\nID_REF\tVALUE\tCALL\n"
        + "".join(f"{feature}\t{value}\tP\n" for feature, value in rows.items())
        + "!sample_table_end\n"
    )


FAMILY = (
    "^DATABASE = GeoMiame\n^SERIES = GSE1001\n!Series_geo_accession = GSE1001\n"
    + "".join(f"!Series_sample_id = GSM{number}\n" for number in (1, 2, 3, 4))
    + "!series_table_begin = Scanner settings\nscanner\tgain\nA\t1\n!series_table_end\n"
    "!series_table_begin = Clinical table, with notes\n"
    "patient\tGEO number\trelapse (1=True)\tgrade\n9\tGSM3\t1\tlow\n8\tGSM1 \t0\n!series_table_end\n"
    "!Series_platform_id = GPL8\n!Series_platform_id = GPL7\n"
    "^PLATFORM = GPL8\n!platform_table_begin\nID\tORF\nx\tMYC\n!platform_table_end\n"
    "^PLATFORM = GPL7\n!platform_table_begin\nID\tGB_ACC\tTitle\tGene Symbol\tENTREZ_GENE_ID\tGB_ACC\n"
    '007\tU1\t"5 prime\tTP53\t7157\tZ\nNA\tU2\t\tHBA1 /// HBA2\t3039 /// 3040\tZ\n12\t\t\t---\n'
    "!platform_table_end\n"
    + _sample(1, "first", "tumour", ["grade: 3", "age: 50"], "GPL7", {"007": 1.5, "NA": -3, "12": 5})
    + _sample(4, "other", "tumour", [], "GPL8", {"x": 1})
    + _sample(2, "second", "normal\rtissue", ["age:61"], "GPL7", {"12": 6, "007": 2.5, "NA": "null"})
    + _sample(3, "third µ", "tumour", ["Grade: 1", "age: NA"], "GPL7", {"NA": 4, "12": 70})
)
ANNOT = (
    "^Annotation\n!Annotation_platform = GPL7\n!platform_table_begin\n"
    "ID\tGene symbol\tGene ID\tGenBank Accession\n007\tESR1\t2099\tU1\n12\tHBA1///HBA2\t3039///3040\t\n"
    "!platform_table_end\n"
)
DATASET = (
    "^DATABASE = Geo\n^DATASET = GDS5\n!dataset_platform = GPL7\n!dataset_sample_organism = Mus musculus\n"
    "!dataset_channel_count = 2\n"
    "^SUBSET = GDS5_1\n!subset_description = ill\n!subset_sample_id = GSM2\n!subset_type = disease state\n"
    "^SUBSET = GDS5_2\n!subset_description = well\n!subset_sample_id = GSM1\n!subset_type = disease state\n"
    "^DATASET = GDS5\n#GSM1 = Value for GSM1: first; src: liver\n#GSM2 = Value for GSM2: second; src: lung\n"
    "!dataset_table_begin\nID_REF\tIDENTIFIER\tGSM1\tGSM2\n007\tTrp53\t1\tnull\n12\tAI123456\t3\t4\n"
    "!dataset_table_end\n"
)
PLATFORM = "^PLATFORM = GPL7\n!platform_table_begin\nID\tBlast Gene Symbol\n007\tMYC\n!platform_table_end\n"
COUNTS = "GeneID\tGSM3\tGSM9\tGSM1\n7157\t30\t90\t10\n4609\t3\t9\t1\n"


def packed(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode(), mtime=0))
    return path


def mirrored(mirror, url, text):
    return packed(mirror / url.removeprefix("https://"), text)
