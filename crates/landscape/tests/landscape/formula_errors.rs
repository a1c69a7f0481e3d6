use landscape::{Formula, FormulaError};

fn error(text: &str, dims: usize) -> FormulaError {
    Formula::parse(text).and_then(|formula| formula.build(dims)).err().expect(text)
}

#[test]
fn errors_name_the_column_and_the_fix() {
    let cases = [
        ("", 1, "add a value"),
        ("x[1] +", 7, "add a value"),
        ("x[1] + * 2", 8, "missing before `*`"),
        ("π × sqr(x[1])", 5, "did you mean `sqrt`?"),
        ("product(x[i])", 1, "did you mean `prod`?"),
        ("besselj(x[1])", 1, "the names are sin, cos"),
        ("np.sin(x[1])", 1, "leave out `np.`"),
        ("f(x) = x[1]", 1, "only the right-hand side"),
        ("x[0]", 3, "the first is `x[1]`"),
        ("x[i]^2", 3, "inside `sum(…)`"),
        ("sum(x[i]) + i", 13, "inside `sum(…)`"),
        ("sum(x[j])", 7, "`sum(j = 1..n, …)`"),
        ("2x[1]", 2, "write `*`"),
        ("sum(2 x[i])", 7, "write `*`"),
        ("x[1](x[2] + 1)", 5, "write `*`"),
        ("x1 + 1", 1, "write `x[1]`"),
        ("sum(x_i)", 5, "write `x[i]`"),
        ("x(1)", 1, "square brackets"),
        ("sin x[1]", 5, "`sin(…)`"),
        ("2*(x[1] + 1", 3, "add `)`"),
        ("x[1] + 1)", 9, "closes nothing"),
        ("sin(x[1)", 8, "close it with `]`"),
        ("|x[1]|", 1, "`abs(…)`"),
        ("0,5*x[1]", 2, "with a point"),
        ("1e999", 1, "too large"),
        ("max(x[1])", 1, "`max(a, b)`"),
        ("x[x[1]]", 3, "cannot depend on x"),
        ("sum(sum(x[i])^2)", 5, "another name"),
        ("sum(n = 1..2, x[n])", 1, "another name"),
        ("sum(x[i], 1, n)", 9, "`sum(i = 1..n, x[i])`"),
        ("sum(i = 1, n, x[i])", 10, "`sum(i = 1..n, x[i])`"),
        ("x[4]", 3, "no `x[4]` with n = 3; raise `dims`"),
        ("sum(x[i]*x[4])", 12, "no `x[4]`"),
        ("sum(i = 1..n, x[i+1])", 17, "no `x[4]` with n = 3, i = 3"),
        ("sum(i = 0..2, x[i])", 17, "count from 1"),
        ("1 + sum(x[i]*x[i+3])", 5, "no i keeps every index valid"),
        ("x[n/2]", 3, "`floor(…)`"),
        ("sum(x[i/2])", 7, "0.5"),
        ("sum(i = 1..1/0, 1)", 12, "whole number"),
        ("1 + sum(i = 1..1e300, i)", 5, "operations"),
    ];
    for (text, column, fix) in cases {
        let error = error(text, 3);
        assert!(error.column == column && error.message.contains(fix), "{text}: {error}");
    }
}

#[test]
fn length_and_depth_are_limited() {
    assert!(error(&"1+".repeat(Formula::MAX_LENGTH), 1).message.contains("characters long"));
    for opening in ["(", "-", "2^", "x[", "sin(", "sum(i=", "max(1,"] {
        assert!(error(&opening.repeat(10_000), 1).message.contains("nested"), "{opening}");
    }
}
