//! CSV files as spreadsheets and editors save them.

use anyhow::{Context, bail, ensure};

use crate::{Document, printable};

const COLUMNS_MAX: usize = 1_000;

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
}

impl Table {
    /// Reads cells that are parted by commas, semicolons or tabs, whichever the header has most of.
    pub fn parse(name: &str, document: &Document) -> anyhow::Result<Self> {
        let (name, text) = (printable(name), document.text());
        ensure!(
            !text.contains('\0'),
            "{name}: this is not text; save it as CSV, in UTF-8"
        );
        let first = text.lines().find(|line| !line.trim().is_empty());
        let first = first.with_context(|| format!("{name} is empty"))?;
        let unquoted = || first.split('"').step_by(2).flat_map(str::bytes);
        let count = |delimiter: &u8| unquoted().filter(|byte| byte == delimiter).count();
        let delimiter = b"\t;,".iter().copied().max_by_key(count).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter).has_headers(false);
        let reader = reader.flexible(true).trim(csv::Trim::All);

        let mut rows = Vec::new();
        for record in reader.from_reader(text.as_bytes()).into_records() {
            let cells = record.with_context(|| name.clone())?;
            let line = cells.position().map_or(0, csv::Position::line);
            // Some spreadsheets name the delimiter in a line of its own.
            let is_hint = rows.is_empty() && cells.as_slice() == "sep=";
            if !is_hint && !cells.as_slice().is_empty() {
                rows.push(Row { line, cells });
            }
        }
        ensure!(!rows.is_empty(), "{name} is empty");
        let first = rows.remove(0);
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
        let is_it = |(_, it): &(usize, &String)| it.to_lowercase() == heading.trim().to_lowercase();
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
