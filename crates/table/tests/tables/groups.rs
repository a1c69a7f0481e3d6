//! Rows of one subject, and copies of a row.

use itertools::Itertools;
use lanes::Seed;
use table::Grouping;

use super::*;

/// Each row has `width` values below `levels`, and is written `copies` times.
fn coded(rows: u64, width: u64, levels: u64, copies: usize) -> Table {
    let line = |row: u64| {
        let cells = (0..width).map(|column| Seed(row).child(column).0 % levels);
        format!("{}.5,{}\n", cells.format(".5,"), row % 2).repeat(copies)
    };
    read((0..rows).map(line).join(""), &ReadOptions::default()).unwrap()
}

#[test]
fn copies_are_grouped_and_chance_twins_are_not() {
    assert_eq!(coded(100, 5, 1000, 2).groups().count(), 100);
    assert_eq!(coded(100, 2, 100_000, 3).groups().count(), 100);
    assert_eq!(coded(100, 30, 2, 2).groups().count(), 100);
    for (width, levels) in [(1, 50), (3, 2), (6, 2), (10, 2), (4, 5)] {
        assert_eq!(coded(300, width, levels, 1).groups().count(), 300, "{width} × {levels}");
    }
}

#[test]
fn an_id_that_repeats_is_the_group_unless_another_is_given() {
    let text = with_first_column("patient", |i| format!("P{}", i / 4));
    let with = |group: &str| ReadOptions { group: Grouping::from(group.to_owned()), ..target("5") };
    for options in [with("auto"), ReadOptions { drop: vec!["1".into()], ..target("5") }] {
        let table = read(&text, &options).unwrap();
        assert_eq!(table.groups().of_row(), (0..24).map(|row| row / 4).collect_vec());
        assert_eq!(names(&table), ["age", "weight", "colour"]);
        assert_eq!(table.groups().worth(0..24), 6.0);
        assert_says(&table.notes(2).concat(), &["column 1 (\"patient\")", "6 groups"]);
    }
    let by_colour = read(&text, &with("Colour")).unwrap();
    assert_eq!((by_colour.groups().count(), names(&by_colour)), (3, vec!["age", "weight"]));
    assert_eq!(read(&text, &with("none")).unwrap().groups().count(), 24);
    assert_refused(read(&text, &with("diagnosis")), &["both the target and the group"]);
}
