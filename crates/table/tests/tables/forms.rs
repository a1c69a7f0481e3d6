//! Every form of one table gives the same result.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use rust_xlsxwriter::Workbook;
use table::Header;

use super::*;

#[test]
fn the_clean_file_has_the_right_values() {
    let table = read(clean(), &target("diagnosis")).unwrap();
    assert_eq!(names(&table), ["age", "weight", "colour"]);
    assert_eq!(numbers(&table, 1)[..3], [60.1, 65.2, 70.3]);
    assert_eq!(table.features()[2].values, Values::Text([Some(2), Some(1), Some(0)].repeat(8)));
    assert_eq!(table.classes(), ["ill", "well"]);
    assert_eq!(table.labels(), [0, 1].repeat(12));
    assert_eq!(table.target(), "diagnosis");
    assert!(table.notes(10).is_empty());
    assert_eq!(table.mask(&["3", " AGE"]), Ok(vec![true, false, true]));
}

#[test]
fn delimited_text() {
    let each_line =
        |edit: &dyn Fn(&str) -> String, text: &str| text.lines().map(edit).collect::<String>();
    for (base, has_header) in [(clean(), true), (body(), false)] {
        let spaced = base.replace(',', " ");
        for (case, text) in [
            ("plain", base.clone()),
            ("tabs", base.replace(',', "\t")),
            ("pipes", base.replace(',', " | ")),
            ("semicolons", base.replace(',', ";")),
            ("decimal commas", base.replace(',', ";").replace('.', ",")),
            ("spaces and decimal commas", spaced.replace('.', ",")),
            ("aligned", each_line(&|line| format!("  {} \n", line.replace(',', "   ")), &base)),
            ("comma and space", base.replace(',', ", ")),
            (
                "quoted",
                each_line(
                    &|line| format!("\"{}\"\n", line.replace(',', "\",\"").replace('.', ",")),
                    &base,
                ),
            ),
            ("quoted separator", base.replace("red", "\"red, \"\"dark\"\"\"")),
            ("text with spaces", base.replace("red", "red or nearly so")),
            ("CRLF and mark", format!("\u{feff}{}", base.replace('\n', "\r\n"))),
            ("CR", base.replace('\n', "\r")),
            ("empty rows", format!("\n,,,\n{}", base.replace('\n', "\n\n,,,\n"))),
            ("trailing separator", base.replace('\n', ",\n")),
            ("title", format!("Ward 7\n\n{base}")),
            ("padded title", format!("Ward 7,,,\n{base}")),
            ("title with a comma", format!("Patients, by ward\n{base}")),
            ("title over spaces", format!("All our patients\n{spaced}")),
            ("comments", format!("# made by hand, twice\n{base}# end\n")),
            ("footnote", format!("{base}\nSource: the ward, by post\n")),
            ("lines of counts", format!("24\n3\n2\n{base}")),
            ("declared separator", format!("sep=;\n{}", base.replace(',', ";"))),
            ("case and spaces", base.replacen("well", " WELL ", 2).replacen("red", "Red ", 3)),
            ("full stop", base.replacen("well", "well.", 2)),
            ("accents", base.replacen("well", "we\u{301}ll", 2).replace("well", "wéll")),
            (
                "numbers as classes",
                base.replacen("well", "10.0", 3).replace("well", "10").replace("ill", "9"),
            ),
        ] {
            assert_clean(read(&text, &target("4")), case);
            if has_header {
                assert_clean(read(&text, &target("Diagnosis")), case);
            }
        }
    }
}

#[test]
fn headers_of_other_programs() {
    let utf16 = format!("\u{feff}{}", clean().replace(',', "\t"));
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_clean(read(utf16, &target("diagnosis")), "UTF-16");
    let numbered = with_first_column("", |i| i.to_string());
    for (case, text) in [
        ("pandas", numbered.clone()),
        ("R", numbered[1..].replace(',', " ")),
        ("NumPy", format!("# {}", clean())),
        ("NumPy with spaces", format!("# {}", clean().replace(',', " "))),
        ("empty column", with_first_column("", |_| String::new())),
        ("years", clean().replace("age,weight", "2019,2020")),
        ("header repeated", clean().replacen("ill\n", &format!("ill\n{HEADER}\n"), 1)),
    ] {
        assert_clean(read(&text, &target("diagnosis")), case);
    }
    assert_clean(read(format!("0,1,2,3\n{}", body()), &target("3")), "columns named from 0");
}

#[test]
fn a_table_of_text_shows_its_header_by_new_words() {
    let body = "a,x,T\nb,x,F\na,y,T\nb,y,F\n".repeat(3);
    assert_eq!(names(&read(&body, &target("3")).unwrap()), ["1", "2"]);
    assert_eq!(names(&read(format!("p,q,r\n{body}"), &target("3")).unwrap()), ["p", "q"]);
    let unclear = format!("a,q,r\n{body}");
    assert_refused(read(&unclear, &target("3")), &["row 1", "--header yes"]);
    for (header, rows) in [(Header::Yes, 12), (Header::No, 13)] {
        let table = read(&unclear, &ReadOptions { header: Some(header), ..target("3") });
        assert_eq!(table.unwrap().row_count(), rows);
    }
}

#[test]
fn a_first_row_with_gaps_is_data() {
    let rows = (0..12).map(|i| {
        format!("{},{},{},{},{}\n", ["a", "b"][i % 2], i % 5, i % 4, i % 3, ["x", "y"][i / 6])
    });
    let text = format!("a,,,,x\n{}", rows.collect::<String>());
    for header in [None, Some(Header::No)] {
        assert_eq!(read(&text, &ReadOptions { header, ..target("5") }).unwrap().row_count(), 13);
    }
}

#[test]
fn arff() {
    let head = "% note\n@RELATION ward\n@attribute age numeric\n@attribute 'the weight' REAL\n\
        @attribute colour{blue, green,'red one'}\n@attribute diagnosis {ill,well}\n\n@data\n";
    let body = body().replace("red", "'red one'");
    assert_clean(read(format!("{head}{body}"), &target("diagnosis")), "dense");
    let sparse = body.lines().map(|line| {
        let entries =
            line.split(',').enumerate().filter(|(_, cell)| !["blue", "ill"].contains(cell));
        format!(
            "{{{}}}\n",
            entries.map(|(i, cell)| format!("{i} {cell}")).collect::<Vec<_>>().join(", ")
        )
    });
    assert_clean(read(format!("{head}{}", sparse.collect::<String>()), &target("4")), "sparse");
    assert_refused(read(format!("{head}1,2,blue\n"), &target("4")), &["row 9", "3 values for 4"]);
    assert_refused(read(format!("{head}1,2,Blue,ill\n"), &target("4")), &["row 9", "case matters"]);
    let weighted = format!("{head}{}", body.replace('\n', ", {2} % it's {1}\n"));
    assert_clean(read(&weighted, &target("4")), "equal weights, and comments");
    assert_refused(read(weighted.replacen("{2}", "{3}", 1), &target("4")), &["row 10", "weights"]);
}

#[test]
fn in_arff_case_matters_and_only_a_question_mark_is_missing() {
    let head = "@relation r\n@attribute x {NA,red,RED}\n@attribute y {a,A,b}\n@data\n";
    let rows = "NA,a\nred,A\nRED,b\n{1 b} % sparse\n?,a\n".repeat(3);
    let table = read(format!("{head}{rows}"), &target("y")).unwrap();
    assert_eq!(table.classes(), ["A", "a", "b"]);
    let codes = [Some(0), Some(2), Some(1), Some(0), None].repeat(3);
    assert_eq!(table.features()[0].values, Values::Text(codes));
}

#[test]
fn packed_and_legacy_text() {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(clean().as_bytes()).unwrap();
    assert_clean(read(packed.finish().unwrap(), &target("4")), "gzip");
    let text = clean().replace("weight", "Größe (°C)");
    let table = read(encoding_rs::WINDOWS_1252.encode(&text).0, &target("4"));
    assert_eq!(names(table.as_ref().unwrap())[1], "Größe (°C)");
    assert_clean(table, "as Excel saves CSV on Windows");
}

#[test]
fn a_last_column_of_times_is_neither_libsvm_nor_the_target() {
    let rows = (1..).zip(rows()).map(|(day, row)| format!("{row},1/{day}/2024 1:01\n"));
    let table = read(format!("{HEADER},when\n{}", rows.collect::<String>()), &Default::default());
    assert_eq!(table.unwrap().target(), "diagnosis");
}

#[test]
fn libsvm() {
    let files = ["+1 1:0.5 # a\n-1 2:2\n1\n", "-1 qid:3 1:1e1 3:-4\n"];
    let table = read_all(&files, &ReadOptions::default()).unwrap();
    assert_eq!((names(&table), table.labels()), (vec!["f1", "f2", "f3"], &[1, 0, 1, 0][..]));
    assert_eq!(
        [numbers(&table, 0), numbers(&table, 2)],
        [[0.5, 0.0, 0.0, 10.0], [0.0, 0.0, 0.0, -4.0]]
    );
    assert_refused(read("1 1:2 4000000000:1\n", &target("1")), &["limit of 100000 columns"]);
    assert_refused(read("1 1:2 1:3\n", &target("1")), &["row 1", "index 1 comes twice"]);
}

#[test]
fn xlsx() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Cover").unwrap().write(0, 0, "Read me").unwrap();
    let mut with_sheet = |name: &str| {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet.write(0, 0, "Ward 7").unwrap();
        for (row, line) in (2..).zip(clean().lines()) {
            for (column, cell) in (1..).zip(line.split(',')) {
                match cell.parse::<f64>() {
                    Ok(number) if row != 5 => sheet.write(row, column, number).unwrap(),
                    _ => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
        workbook.save_to_buffer().unwrap()
    };
    assert_clean(read(with_sheet("May"), &target("diagnosis")), "one table");
    let two = with_sheet("June");
    assert_refused(read(&two, &target("diagnosis")), &["\"May\" and \"June\"", "--sheet May"]);
    let sheet = |name: &str| ReadOptions { sheet: Some(name.into()), ..target("5") };
    assert_clean(read(&two, &sheet("june")), "by name");
    assert_clean(read(&two, &sheet("2")), "by number");
    assert_refused(read(&two, &sheet("July")), &["no sheet \"July\""]);
    assert_refused(read(&two[..200], &sheet("2")), &["xlsx"]);
}

#[test]
fn files_are_joined() {
    let rows = rows();
    let first = rows[..10].join("\n");
    let second = rows[10..].join("\n");
    let first = format!("{HEADER}\n{first}");
    assert_clean(read_all(&[&first, &second.replace(',', ";")], &target("diagnosis")), "joined");
    let other = format!("weight,age,colour,diagnosis\n{second}");
    assert_refused(
        read_all(&[&first, &other], &target("4")),
        &["table1", "\"weight\"", "same order"],
    );
    let stray = second.replacen("65.3", "", 1).replacen(".2,", "x,", 1);
    assert_refused(read_all(&[&first, &stray], &target("4")), &["table1: row 1"]);
}
