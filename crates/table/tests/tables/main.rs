//! Tables as people have them.

mod cells;
mod columns;
mod errors;
mod forms;
mod groups;

use table::{Error, ReadOptions, Table, Values};

const HEADER: &str = "age,weight,colour,diagnosis";

/// The rows of the clean file.
fn rows() -> Vec<String> {
    let row = |i: usize| {
        let colour = ["red", "green", "blue"][i % 3];
        let class = ["ill", "well"][i % 2];
        format!("{},{}.{},{colour},{class}", 30 + i * 7 % 11, 60 + i * 5 % 13, 1 + i % 9)
    };
    (0..24).map(row).collect()
}

fn body() -> String {
    rows().join("\n") + "\n"
}

fn clean() -> String {
    format!("{HEADER}\n{}", body())
}

/// The clean file with another column before the others.
fn with_first_column(name: &str, cell: impl Fn(usize) -> String) -> String {
    let rows = rows().into_iter().enumerate().map(|(i, row)| format!("{},{row}\n", cell(i)));
    format!("{name},{HEADER}\n{}", rows.collect::<String>())
}

fn target(column: &str) -> ReadOptions {
    ReadOptions { target: Some(column.into()), ..ReadOptions::default() }
}

fn read_all(files: &[impl AsRef<[u8]>], options: &ReadOptions) -> Result<Table, Error> {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = (0..files.len()).map(|i| folder.path().join(format!("table{i}"))).collect();
    paths.iter().zip(files).for_each(|(path, bytes)| std::fs::write(path, bytes).unwrap());
    Table::read(&paths, options)
}

fn read(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Table, Error> {
    read_all(&[bytes], options)
}

fn names(table: &Table) -> Vec<&str> {
    table.features().iter().map(|feature| feature.name.as_str()).collect()
}

fn numbers(table: &Table, feature: usize) -> &[f64] {
    let Values::Numbers(numbers) = &table.features()[feature].values else { panic!("text") };
    numbers
}

#[track_caller]
fn assert_clean(table: Result<Table, Error>, case: &str) {
    let contents = |table: Table| {
        let values: Vec<Values> = table.features().iter().map(|f| f.values.clone()).collect();
        (values, table.labels().to_vec())
    };
    assert_eq!(table.map(contents), read(clean(), &target("4")).map(contents), "{case}");
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}

#[track_caller]
fn assert_refused(table: Result<Table, Error>, parts: &[&str]) {
    let message = table.map(|table| table.notes(0)).unwrap_err().to_string();
    assert_says(&message, parts);
    assert_says(&message, &["table"]);
}
