//! What is made of the text of rules and bounds, right or wrong.

use expression::{Condition, Rule};
use lanes::{Level, Seed};
use rand::RngExt;
use rand::seq::IndexedRandom;

#[test]
fn a_mistake_has_its_line_its_column_and_a_fix() {
    let cases = [
        ("", 1, 1, "assigned to `x`"),
        ("# nothing\nv = v + 1", 2, 1, "`x = x + v`"),
        ("v = 1\n\n  x = x +", 3, 10, "add a value"),
        ("x = x + (v\nv = 1", 1, 9, "add `)`"),
        ("x = x\n  + 1", 2, 3, "line above"),
        ("x += 1", 1, 3, "`x = x + (…)`"),
        ("x ← 1", 1, 3, "write `=`"),
        ("x[i] = 1", 1, 2, "no index"),
        ("x = x[i]", 1, 6, "leave out the index"),
        ("x = ω*x", 1, 5, "`omega`"),
        ("x = 2 x", 1, 7, "write `*`"),
        ("x = c(p - x)", 1, 5, "`c*(…)`"),
        ("x = rnd()", 1, 5, "did you mean `rand`?"),
        ("x = randn()", 1, 5, "`normal()`"),
        ("x = rand", 1, 9, "`rand(…)`"),
        ("x = rand(0, 1)", 1, 5, "`rand()`"),
        ("x = sum(x)", 1, 5, "write the terms out"),
        ("x = if(x = 1, 2, 3)", 1, 10, "`==`"),
        ("x = if(x < 1, 2)", 1, 5, "`if(condition, a, b)`"),
        ("x = if(x < 1 && p > 0, 2, 3)", 1, 14, "`and`"),
        ("x = 1 + not x", 1, 9, "join conditions"),
        ("x = mean(g)", 1, 10, "`mean(p)`"),
        ("x = best(0)", 1, 5, "counts from 1"),
        ("x = other(k)", 1, 5, "whole number"),
        ("x = neighbour(0.5)", 1, 5, "whole number"),
        ("x = 1; p = 2", 1, 8, "built in"),
        ("mean = 2\nx = 1", 1, 1, "built in"),
        ("a = 1\nx = A*a", 2, 5, "letter case"),
        ("x = once(rand()*x)", 1, 17, "differs between coordinates"),
        ("r = rand()\nx = once(r)", 2, 10, "differs between coordinates"),
        ("x = once(i)", 1, 10, "differs between coordinates"),
    ];
    for (text, line, column, fix) in cases {
        let mistake = Rule::parse(text).unwrap_err();
        assert_eq!((mistake.line, mistake.error.column), (line, column), "{text}: {mistake}");
        assert!(mistake.to_string().contains(fix), "{text}: {mistake}");
    }
}

#[test]
fn each_limit_is_reached_and_then_refused() {
    let sum = |count: usize, term: fn(usize) -> String| {
        format!("x = {}", (1..=count).map(term).collect::<Vec<_>>().join(" + "))
    };
    let rules: [(usize, &dyn Fn(usize) -> String); 5] = [
        (expression::MAX_DRAWS, &|count| sum(count, |_| "rand()".into())),
        (expression::MAX_ATTRACTORS, &|count| sum(count, |k| format!("best({k})"))),
        (expression::MAX_PARAMETERS, &|count| sum(count, |k| format!("c{k}"))),
        (expression::MAX_STATES, &|count| {
            (1..count).map(|k| format!("s{k} = s{k}\n")).collect::<String>() + "x = 1"
        }),
        (expression::MAX_RULE_LENGTH, &|count| format!("x ={:>1$}", 1, count - 3)),
    ];
    for (limit, rule) in rules {
        Rule::parse(&rule(limit)).unwrap();
        let mistake = Rule::parse(&rule(limit + 1)).unwrap_err().to_string();
        assert!(mistake.contains(&limit.to_string()), "{mistake}");
    }
    for deep in ["(", "-", "not ", "once("] {
        let mistake = Rule::parse(&format!("x = {}1", deep.repeat(1000))).unwrap_err();
        assert!(mistake.to_string().contains("nested"), "{mistake}");
    }
}

#[test]
fn spacing_comments_and_symbols_leave_the_plain_text_alone() {
    let plain = |text| Rule::parse(text).unwrap().plain_text().to_owned();
    let clean = plain("v = 0.5*v + rand()*(g - x)\nx = x + v");
    assert_eq!(plain("\r\n# mine\r\n\tV=.50×V+RAND( )*(G−X) ; X = X + V;  # step\r\n"), clean);
    assert_ne!(plain("v = 0.5*v + rand()*(p - x)\nx = x + v"), clean);
}

#[test]
fn random_text_never_panics() {
    let words = "x v a A p g t n i low progress 0 1 2.5 1e308 1e999 + - * / ^ ( ( ) ) , = = < <= == \
        != and or not if( once( rand() normal() cauchy() best( other( neighbour( mean( worst() \
        abs( ln( max( sum( [ ] ; # ² ω .. \u{0} \r";
    let words: Vec<&str> = words.split(' ').chain([" ", "\n", "\nx = ", "\nv = "]).collect();
    let mut rng = Seed(1).rng();
    let (mut rules, mut conditions) = (0, 0);
    for _ in 0..200_000 {
        let count = rng.random_range(0..9);
        let text: String = (0..count).map(|_| *words.choose(&mut rng).unwrap()).collect();
        match Condition::parse(&format!("a < {text}")) {
            Ok(condition) => {
                conditions += 1;
                let margin = condition.margin(&vec![0.5; condition.parameters().count()]);
                assert!(margin.is_finite() && margin != 0.0, "{text}");
            }
            Err(mistake) => drop(mistake.shown_in(&text)),
        }
        let text = format!("x = {text}");
        match Rule::parse(&text) {
            Ok(rule) => {
                rules += 1;
                let update = rule.update(|_| None, true);
                for pass in update.in_two_passes().into_iter().chain([update.in_one_pass()]) {
                    pass.run(&mut pass.workspace(Level::new(), 3, |_| Some(3)), None);
                }
            }
            Err(mistake) => drop(mistake.shown_in(&text)),
        }
    }
    assert!(rules > 5000 && conditions > 5000, "{rules} rules, {conditions} conditions");
}

#[test]
fn a_condition_holds_where_it_says_and_rounding_decides_nothing() {
    let cases = [
        ("0 < a < 4", 3.0, true),
        ("0 < a < 4", 5.0, false),
        ("0 < a < 4", 0.0, false),
        ("0 <= a <= 4", 0.0, true),
        ("a < 0.1 + 0.2", 0.3, false),
        ("a >= 0.1 + 0.2", 0.3, true),
        ("0.1 + 0.2 - a > 0", 0.3, false),
        ("a == 0.1 + 0.2", 0.3, true),
        ("a != 0.3", 0.1 + 0.2, false),
        ("a < 1e-12", 0.9e-12, true),
        ("a < 1 or a > 2 and a > 5", 0.0, true),
        ("not a < 1 and a < 3", 2.0, true),
        ("not (a < 1 or a < 3)", 2.0, false),
        ("sqrt(a) < 1", -1.0, false),
        ("1/a > 5", 0.0, true),
        ("if(a < 0, a > -1, a < 5)  # two sides", 4.0, true),
        ("a > 0 and\n  A < 2", 1.0, true),
    ];
    for (text, a, holds) in cases {
        assert_eq!(Condition::parse(text).unwrap().margin(&[a]) > 0.0, holds, "{text} at {a}");
    }
    assert!(Condition::parse("a + 1").unwrap_err().message.contains("compare it"));
    assert!(Condition::parse("a < rand()").unwrap_err().message.contains("no function"));
}
