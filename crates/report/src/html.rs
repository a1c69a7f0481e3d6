//! `report.html`: one file that needs no network.

use analysis::Analysis;
use analysis::rows::{Field, Row};
use chart::Drawing;
use html_escape::{encode_double_quoted_attribute, encode_text};
use itertools::Itertools;

use crate::Plot;
use crate::document::{Block, Document};
use crate::text::shown;
use crate::tooltips;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

pub fn page(document: &Document, analysis: &Analysis, drawings: &[Drawing]) -> String {
    let partial = if analysis.missing_runs() > 0 { " (partial)" } else { "" };
    let title = encode_text(&analysis.plan.experiment.name);
    let mut page = format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}{partial} · sweep</title>
<style>
{STYLE}</style>
</head>
<body>
<main>
<h1>{title}{partial}</h1>
"#
    );
    let blocks = || document.summary.iter().chain(&document.body).enumerate();
    let link = |(at, block): (usize, &Block)| match block {
        Block::Heading(text) => Some(format!("<a href=\"#s{at}\">{}</a>", encode_text(text))),
        _ => None,
    };
    page += &format!("<nav>{}</nav>\n", blocks().filter_map(link).join("\n"));
    for (at, block) in blocks() {
        if matches!(block, Block::Heading(_)) {
            page += &format!("<a id=\"s{at}\"></a>");
        }
        write(&mut page, block, document, drawings);
    }
    page += "</main>\n<div id=\"mark\" hidden></div>\n";
    page += "<div id=\"tooltip\" role=\"status\" hidden></div>\n";
    if drawings.iter().any(|drawing| !drawing.hotspots.is_empty()) {
        write_data(&mut page, "id=\"cells\"", tooltips::data(analysis, &document.notes));
    }
    page + "<script>\n" + SCRIPT + "</script>\n</body>\n</html>\n"
}

fn write(page: &mut String, block: &Block, document: &Document, drawings: &[Drawing]) {
    let html = match block {
        Block::Heading(text) => format!("<h2>{}</h2>", encode_text(text)),
        Block::Text(text) => format!("<p>{}</p>", prose(text)),
        Block::Caution(text) => format!("<p class=\"caution\">{}</p>", prose(text)),
        Block::Code(text) => format!("<pre>{}</pre>", encode_text(text)),
        Block::List(items) => format!(
            "<ul>{}</ul>",
            items.iter().map(|item| format!("<li>{}</li>", prose(item))).join("\n")
        ),
        Block::Table(rows) => table(rows),
        Block::Plots(plots) => {
            *page += "<div class=\"figures\">";
            for &at in plots {
                write_figure(page, &document.plots[at], &drawings[at]);
            }
            "</div>".into()
        }
        Block::Folded(title, blocks) => {
            *page += &format!("<details><summary>{}</summary>\n", encode_text(title));
            blocks.iter().for_each(|block| write(page, block, document, drawings));
            "</details>".into()
        }
    };
    *page += &html;
    page.push('\n');
}

/// Sets what stands between backticks as code.
fn prose(text: &str) -> String {
    let text = encode_text(text);
    if !text.matches('`').count().is_multiple_of(2) {
        return text.into();
    }
    let part = |(at, part): (usize, &str)| match at % 2 {
        0 => part.to_owned(),
        _ => format!("<code>{part}</code>"),
    };
    text.split('`').enumerate().map(part).collect()
}

fn write_figure(page: &mut String, plot: &Plot, drawing: &Drawing) {
    let class = if plot.figure.panels.len() > 1 { " class=\"wide\"" } else { "" };
    let name = encode_double_quoted_attribute(&plot.name);
    *page += &format!(
        "<figure{class} data-name=\"{name}\" style=\"--width: {}px\">\
         <div class=\"scroll\" tabindex=\"0\" role=\"group\" aria-label=\"{name}\">{}</div>",
        drawing.size[0], drawing.svg
    );
    if !drawing.hotspots.is_empty() {
        write_data(page, "class=\"hotspots\"", &drawing.hotspots);
    }
    *page += &format!(
        "<figcaption>plots/{name}.svg <button data-format=\"svg\">Save SVG</button> \
         <button data-format=\"png\">Save PNG</button></figcaption></figure>\n"
    );
}

fn table(rows: &[Row]) -> String {
    let Some(first) = rows.first() else { return String::new() };
    let cell = |tag: &str, column: usize, text: &str| {
        let class =
            if matches!(first[column].1, Field::Text(_)) { "" } else { " class=\"number\"" };
        format!("<{tag}{class}>{}</{tag}>", encode_text(text))
    };
    let head =
        first.iter().enumerate().map(|(column, (name, _))| cell("th", column, name)).join("");
    let line = |row: &Row| {
        format!(
            "<tr>{}</tr>",
            row.iter()
                .enumerate()
                .map(|(column, (_, field))| cell("td", column, &shown(field)))
                .join("")
        )
    };
    format!(
        "<div class=\"table scroll\"><table><thead><tr>{head}</tr></thead>\n<tbody>{}</tbody></table></div>",
        rows.iter().map(line).join("\n")
    )
}

/// JSON for the script. With `<` escaped, no text in it can end the element.
fn write_data(page: &mut String, attribute: &str, value: impl serde::Serialize) {
    let json = serde_json::to_string(&value).unwrap_or_default();
    // For a million cells each copy is a hundred megabytes.
    drop(value);
    *page += &format!("<script type=\"application/json\" {attribute}>");
    page.extend(Itertools::intersperse(json.split('<'), "\\u003c"));
    *page += "</script>";
}
