//! No cell is misread without a word.

use itertools::Itertools;
use table::Missing;

use super::*;

/// A table whose first column goes round `cells`.
fn cycling(cells: &[&str], options: &ReadOptions) -> Result<Table, Error> {
    read(with_first_column("x", |i| format!("\"{}\"", cells[i / 2 % cells.len()])), options)
}

fn categories(table: &Table) -> usize {
    let Values::Text(codes) = &table.features()[0].values else { panic!("numbers") };
    codes.iter().unique().count()
}

#[test]
fn spellings_merge_only_where_they_mean_the_same() {
    for (cells, expected, said) in [
        (&["AA", "Aa", "aa"][..], 3, "apart"),
        (&["AaBb", "AABB", "aabb"], 3, "apart"),
        (&["mW", "MW", "kW"], 3, "apart"),
        (&["007", "7", "x", "y", "z"], 5, "apart"),
        (&["yes", "Yes", "NO", "no"], 2, "one value"),
        (&["M", "m", "F"], 2, "one value"),
        (&["EU", "NA", "APAC", ""], 4, "NA as a value"),
        (&["Europe", "NA", ""], 3, "NA as a value"),
        (&["0", "1", "2", "3+"], 4, "words among the numbers"),
        (&["x", ""], 2, "values of their own"),
    ] {
        let table = cycling(cells, &target("5")).unwrap();
        assert_eq!(categories(&table), expected, "{cells:?}");
        assert_says(&table.notes(2).concat(), &[said, "column 1 (\"x\")"]);
    }
    let dropping = ReadOptions { missing: Missing::Drop, ..target("5") };
    assert_eq!(cycling(&["EU", "NA"], &dropping).unwrap().row_count(), 24);
    assert_eq!(cycling(&["low", "high", "NA"], &dropping).unwrap().row_count(), 16);
    assert_eq!(cycling(&["EU", "NA"], &target("x")).unwrap().classes(), ["EU", "NA"]);
}

#[test]
fn spellings_that_go_with_the_class_stay_apart() {
    let text = with_first_column("x", |i| ["Polish", "polish"][i % 2].into());
    assert_eq!(categories(&read(text, &target("5")).unwrap()), 2);
}

#[test]
fn tickets_are_categories() {
    let ticket =
        |i: usize| format!("{}{}", if i.is_multiple_of(4) { "PC " } else { "" }, 100 + i / 4);
    assert_eq!(categories(&read(with_first_column("x", ticket), &target("5")).unwrap()), 12);
}

#[test]
fn dates_and_times_are_days() {
    for (cells, days) in [
        (["2024-02-28", "2024-03-01"], 2.0),
        (["2024-02-28 06:00", "2024-02-28T18:00:00.0"], 0.5),
        (["2024-02-28T12:00:00Z", "2024-02-28T12:00:00-06:00"], 0.25),
        (["28.02.2024", "1.3.2024"], 2.0),
        (["28/02/24", "01/03/24"], 2.0),
        (["2/28/2024 6:00 AM", "3/1/2024 6:00 PM"], 2.5),
        (["28-Feb-24", "01-Mar-24"], 2.0),
        (["February 28, 2024", "Mar 1, 2024"], 2.0),
        (["6:00", "18:00"], 0.5),
    ] {
        let table = cycling(&cells, &target("5")).unwrap();
        assert_eq!(numbers(&table, 0)[2] - numbers(&table, 0)[0], days, "{cells:?}");
        assert_says(&table.notes(2).concat(), &["dates", "column 1"]);
    }
    let unclear = cycling(&["01/02/2024", "02/01/2024"], &target("5"));
    assert_refused(unclear, &["row 2", "day or the month", "--text x"]);
    let text = with_first_column("x", |i| format!("2024-02-{}", i + 7));
    assert_refused(read(text, &target("5")), &["row 25", "2024-02-30", "not a date"]);
    assert_eq!(categories(&cycling(&["1.2.3", "1.2.4"], &target("5")).unwrap()), 2);
}

#[test]
fn codes_for_missing_and_limits_are_read_as_such() {
    let table = cycling(&["1.5", "-999", "<0.5", "2"], &target("5")).unwrap();
    let read = numbers(&table, 0).iter().step_by(2).take(4).join(" ");
    assert_eq!(read, "1.5 NaN 0.5 2");
    assert_says(&table.notes(2).concat(), &["-999 in column 1", "\"<0.5\" in column 1"]);
    assert_eq!(numbers(&cycling(&["100", "999", "750"], &target("5")).unwrap(), 0)[2], 999.0);
}

#[test]
fn a_column_that_gives_the_class_away_is_named() {
    let note = |cell: fn(usize) -> String| {
        let rows = (0..60).map(|i| format!("{},{}.5,{}\n", cell(i), i * 7 % 60, i % 2));
        let text = format!("x,other,y\n{}", rows.collect::<String>());
        read(text, &target("y")).unwrap().note_on_giveaways()
    };
    let leaks: [fn(usize) -> String; 3] = [
        |i| format!("{}.5", i % 2 * i),
        |i| format!("name{}", i % 12),
        |i| if i % 2 == 0 { format!("{i}.5") } else { String::new() },
    ];
    for leak in leaks {
        assert_says(&note(leak).unwrap(), &["column 1 (\"x\").", "--drop x"]);
    }
    assert_eq!(note(|i| format!("name{}", i % 25)), None);
}
