//! CSV files as spreadsheets and editors save them.

use std::cmp::Reverse;

use anyhow::{Context, bail, ensure};

use crate::{Document, printable};

const COLUMNS_MAX: usize = 1_000;
const ROWS_MAX: usize = 2_000_000;
const CELLS_MAX: usize = 20_000_000;
/// The most rows of titles and notes above the header.
const TITLES_MAX: usize = 50;
const DELIMITERS: [u8; 3] = *b"\t;,";
/// The labels of the rows in which a spreadsheet sums up the rows above.
const TOTALS: [&str; 5] = ["total", "totals", "grand total", "subtotal", "sum"];
/// These can be data too, so they count as such labels only below a total.
const STATISTICS: [&str; 6] = ["average", "mean", "median", "count", "min", "max"];
/// How many of the last rows can be totals, with notes below them.
const FOOTER_MAX: usize = 10;

/// A CSV file with a header. Cells have no spaces around them, and empty rows are left out.
pub struct Table {
    /// What errors call the file.
    pub name: String,
    /// The headings of the columns.
    pub header: Vec<String>,
    /// The rows after the header.
    pub rows: Vec<Row>,
    /// Whether the file has numbers like `1,5`, which it can if its cells are not separated by
    /// commas.
    pub decimal_comma: bool,
}

/// One row of a [`Table`].
pub struct Row {
    /// The row's line in the file, from 1.
    pub line: u64,
    /// The cells that the file gives. Those that a short row lacks read as empty.
    cells: csv::StringRecord,
}

impl Row {
    /// The text of a cell.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    /// Whether the first cell that has text is one of these.
    fn has_label(&self, labels: &[&str]) -> bool {
        let label = self.cells.iter().find(|cell| !cell.is_empty());
        let label = label.unwrap_or_default().trim_end_matches(':');
        labels.iter().any(|it| it.eq_ignore_ascii_case(label))
    }
}

impl Table {
    /// Reads cells that are parted by commas, semicolons or tabs. The header is the first row that
    /// has the most of `headings`, so titles may stand above it. Closing rows of totals are left
    /// out, with a warning.
    pub fn parse(name: &str, document: &Document, headings: &[&str]) -> anyhow::Result<Self> {
        let (name, text) = (printable(name), document.text());
        ensure!(
            !text.contains('\0'),
            "{name}: this is not text; save it as CSV, in UTF-8"
        );
        let cells = text.bytes().filter(|it| DELIMITERS.contains(it)).count();
        ensure!(
            cells <= CELLS_MAX,
            "{name} has more than the limit of {CELLS_MAX} cells; split it"
        );
        let (delimiter, titles) = find_header(text, headings);
        let rows = rows_of(text, delimiter).skip(titles).take(ROWS_MAX + 2);
        let mut rows: Vec<_> = rows
            .collect::<Result<_, _>>()
            .with_context(|| name.clone())?;
        ensure!(!rows.is_empty(), "{name} is empty");
        let first = rows.remove(0);
        ensure!(
            rows.len() <= ROWS_MAX,
            "{name} has more than the limit of {ROWS_MAX} rows; split it"
        );
        let (footer, mut is_below_total) = (rows.len().saturating_sub(FOOTER_MAX).., false);
        let is_summary = |row: &mut Row| {
            is_below_total |= row.has_label(&TOTALS);
            row.has_label(&TOTALS) || is_below_total && row.has_label(&STATISTICS)
        };
        for Row { line, .. } in rows.extract_if(footer, is_summary) {
            tracing::warn!("{name}:{line}: this row sums up the others, and is left out");
        }
        let mut header: Vec<_> = first.cells.iter().map(str::to_owned).collect();
        while header.pop_if(|last| last.is_empty()).is_some() {}
        ensure!(
            header.len() <= COLUMNS_MAX,
            "{name} has more than the limit of {COLUMNS_MAX} columns"
        );
        let is_long = |row: &&Row| row.cells.iter().skip(header.len()).any(|it| !it.is_empty());
        if let Some(row) = rows.iter().find(is_long) {
            bail!(
                "{name}:{}: this row has more cells than the header, in line {}",
                row.line,
                first.line
            );
        }
        let mut cells = rows.iter().flat_map(|row| &row.cells);
        let decimal_comma = delimiter != b',' && cells.any(has_decimal_comma);
        Ok(Self {
            name,
            header,
            rows,
            decimal_comma,
        })
    }

    /// The column with this heading, in any letter case.
    pub fn column(&self, heading: &str) -> anyhow::Result<usize> {
        let is_it = |(_, it): &(usize, &String)| is_heading(it, heading);
        let mut found = self.header.iter().enumerate().filter(is_it);
        let (name, heading) = (&self.name, printable(heading));
        match (found.next(), found.next()) {
            (Some((column, _)), None) => Ok(column),
            (Some(_), Some(_)) => bail!("{name} has two columns `{heading}`"),
            (None, _) => bail!(
                "{name} has no column `{heading}`, but {}",
                printable(&self.header.join(", "))
            ),
        }
    }

    /// The number in a cell, or nothing if the cell is empty.
    pub fn number(&self, row: &Row, column: usize) -> anyhow::Result<Option<f64>> {
        let text = row.text(column);
        let number = match text {
            "" => return Ok(None),
            _ if self.decimal_comma && text.contains('.') => {
                let place = self.place(row, column);
                bail!(
                    "{place}: the file has both decimal commas and points; write no thousands separators"
                )
            }
            _ if self.decimal_comma => text.replace(',', ".").parse(),
            _ => text.parse(),
        };
        let number = number.ok().filter(|number: &f64| number.abs() < 1e100);
        number.map(Some).with_context(|| {
            let (place, text) = (
                self.place(row, column),
                text.chars().take(40).collect::<String>(),
            );
            format!("{place}: `{}` is not a number", printable(&text))
        })
    }

    /// Where a cell is, for an error.
    pub fn place(&self, row: &Row, column: usize) -> String {
        format!(
            "{}:{}: {}",
            self.name,
            row.line,
            printable(&self.header[column])
        )
    }
}

/// The rows that have any text.
fn rows_of(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<Row>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false);
    let reader = reader.flexible(true).trim(csv::Trim::All);
    let records = reader.from_reader(text.as_bytes()).into_records();
    // Some spreadsheets name the delimiter in a line of its own.
    let is_blank = |cells: &csv::StringRecord| matches!(cells.as_slice(), "" | "sep=");
    let filled = records.filter(move |record| !record.as_ref().is_ok_and(is_blank));
    filled.map(|record| {
        let cells = record?;
        let line = cells.position().map_or(0, csv::Position::line);
        Ok(Row { line, cells })
    })
}

/// The delimiter, and how many rows stand above the header.
fn find_header(text: &str, headings: &[&str]) -> (u8, usize) {
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        let rows = rows_of(text, delimiter).take(TITLES_MAX + 1).flatten();
        rows.enumerate().map(move |(index, Row { cells, .. })| {
            let has = |heading: &&&str| cells.iter().any(|cell| is_heading(cell, heading));
            let found = headings.iter().filter(has).count();
            ((found, Reverse(index), cells.len()), delimiter)
        })
    });
    let best = candidates.max_by_key(|(merit, _)| *merit);
    best.map_or((b',', 0), |((_, Reverse(index), _), delimiter)| {
        (delimiter, index)
    })
}

fn is_heading(cell: &str, heading: &str) -> bool {
    cell.to_lowercase() == heading.trim().to_lowercase()
}

/// Whether a cell would be a number if its comma were a point.
pub fn has_decimal_comma(cell: &str) -> bool {
    cell.contains(',') && cell.replace(',', ".").parse::<f64>().is_ok()
}

/// A CSV field that a spreadsheet reads as text, never as a formula.
pub fn csv_text(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    if text.contains([',', ';', '"']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

/// The text that [`csv_text`] made this cell from.
pub fn unguarded(cell: &str) -> &str {
    let guarded = cell.strip_prefix('\'');
    guarded
        .filter(|it| it.starts_with(['=', '+', '-', '@']))
        .unwrap_or(cell)
}
