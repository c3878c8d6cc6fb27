//! Reports as one HTML file that needs no other, and runs no script.

mod plot;

pub use plot::{Axis, plot};

use cgf_text::printable;

/// The most rows of a table. A longer one says how many it leaves out.
const ROWS_MAX: usize = 2_000;

/// Text as the content of an element or an attribute.
pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}

/// A whole page. `body` is HTML.
pub fn page(title: &str, subtitle: &str, body: &str) -> String {
    let (title, subtitle, style) = (escape(title), escape(subtitle), include_str!("style.css"));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n\
         <h1>{title}</h1>\n<p class=\"dim\">{subtitle}</p>\n{body}\n</body>\n</html>\n"
    )
}

/// A table whose cells are HTML. A heading that starts with `>` is that of a column of numbers.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let class = |heading: &str| {
        if heading.starts_with('>') {
            " class=\"number\""
        } else {
            ""
        }
    };
    let mut html = String::from("<div class=\"table\"><table>\n<thead><tr>");
    for heading in headings {
        let text = escape(heading.trim_start_matches('>'));
        html += &format!("<th{}>{text}</th>", class(heading));
    }
    html += "</tr></thead>\n";
    let mut rows = rows.into_iter();
    for row in rows.by_ref().take(ROWS_MAX) {
        let cells = headings.iter().zip(row);
        let cells = cells.map(|(heading, cell)| format!("<td{}>{cell}</td>", class(heading)));
        html += &format!("<tr>{}</tr>\n", cells.collect::<String>());
    }
    html += "</table></div>\n";
    match rows.count() {
        0 => html,
        more => format!("{html}<p class=\"dim\">{more} more rows are only in the JSON.</p>\n"),
    }
}

/// Seconds as `h:mm:ss`.
pub fn clock(time_s: f64) -> String {
    let seconds = time_s as u64;
    format!(
        "{}:{:02}:{:02}",
        seconds / 3_600,
        seconds / 60 % 60,
        seconds % 60
    )
}
