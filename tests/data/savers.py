"""A pandas frame saved in every format, by other libraries than those that we read with."""

import datetime as dt

import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import xlwt


def coded(frame, name="colour"):
    """With that column as numbers, and the value labels that say what they mean."""
    labels = dict(enumerate(sorted(frame[name].dropna().unique()), 1))
    return frame.assign(**{name: frame[name].map({v: k for k, v in labels.items()})}), {
        name: labels
    }


def plain(frame):
    """Texts as Python's objects, and dates as dates."""
    frame = frame.astype({name: object for name in frame if frame[name].dtype == "str"})
    dates = frame.select_dtypes("datetime")
    return frame.assign(
        **{name: frame[name].dt.date.where(frame[name].notna(), None) for name in dates}
    )


def with_labels(write):
    def save(frame, path):
        frame, labels = coded(plain(frame))
        write(frame, str(path), variable_value_labels=labels)

    return save


def save_xls(frame, path):
    book, shown = xlwt.Workbook(), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    sheet = book.add_sheet("data")
    for i, row in enumerate([list(frame), *frame.astype(object).to_numpy().tolist()]):
        for j, cell in enumerate(row):
            if not pd.isna(cell):
                sheet.write(i, j, cell, *[shown] * isinstance(cell, dt.date))
    book.save(path)


def save_with_notes(frame, path):
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        notes = pd.DataFrame({"variable": list(frame), "meaning": "as its name says"})
        notes.to_excel(book, sheet_name="Code book", index=False)
        frame.to_excel(
            book, sheet_name="Patients", index=False, startrow=3, startcol=1, na_rep="NA"
        )
        book.sheets["Patients"]["B1"] = "Export of 3 March"


def save_text(**settings):
    return lambda frame, path: frame.to_csv(path, index=False, **settings)


FILES = {
    "plain.csv": save_text(),
    "gzipped.csv.gz": save_text(na_rep="?"),
    "french.csv": save_text(sep=";", decimal=",", date_format="%d/%m/%Y", encoding="cp1252"),
    "american.tsv": save_text(
        sep="\t", date_format="%m/%d/%y", encoding="utf-16", lineterminator="\r\n"
    ),
    "quoted.csv": save_text(quoting=1, encoding="utf-8-sig", na_rep="NA"),
    "spaces.txt": save_text(sep=" ", na_rep="NA", quoting=2),
    "excel.xlsx": lambda frame, path: frame.to_excel(path, index=False, engine="openpyxl"),
    "notes.xlsx": save_with_notes,
    "old.xls": save_xls,
    "open.ods": lambda frame, path: frame.to_excel(path, index=False, engine="odf"),
    "pandas.parquet": lambda frame, path: frame.set_axis(frame.index * 7 % 11).to_parquet(path),
    "polars.parquet": lambda frame, path: pl.from_pandas(frame).write_parquet(path),
    "polars.arrow": lambda frame, path: pl.from_pandas(frame).write_ipc(path, compression="zstd"),
    "pandas.feather": lambda frame, path: frame.astype({"colour": "category"}).to_feather(path),
    "pandas.dta": lambda frame, path: (
        frame.astype({"colour": "category", "dose": "float32"})
        .fillna({"note": ""})
        .to_stata(path, write_index=False, convert_dates={"seen": "td"}, version=118)
    ),
    "labelled.dta": with_labels(pyreadstat.write_dta),
    "labelled.sav": with_labels(pyreadstat.write_sav),
    "packed.zsav": lambda frame, path: pyreadstat.write_sav(plain(frame), str(path), compress=True),
    "data.sas7bdat": lambda frame, path: pyreadstat.write_sas7bdat(plain(frame), str(path)),
    "transport.xpt": lambda frame, path: pyreadstat.write_xport(plain(frame), str(path)),
}
FRAMES = {
    "pandas": lambda frame: frame,
    "nullable": lambda frame: frame.convert_dtypes(),
    "pandas on Arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda frame: plain(frame).astype(object).fillna("?"),
    "polars": pl.from_pandas,
    "lazy": lambda frame: (
        pl.from_pandas(frame).with_columns(pl.col("colour").cast(pl.Categorical)).lazy()
    ),
    "Arrow": lambda frame: pa.table(frame),
    "records": lambda frame: frame.to_dict("records"),
}
