//! A condition on parameters, such as a bound states.

use crate::graph::Value;
use crate::scope::Scope;
use crate::syntax::{Comparison, Expr};
use crate::{Error, MAX_RULE_LENGTH, Mention, lower, parser, tokens};

/// Sides that differ by less than this share of the numbers in them are equal, so that rounding
/// decides nothing.
const ROUNDING: f64 = 1e-9;

/// ```
/// let condition = expression::Condition::parse("0 < c < 4*(1 + omega)")?;
/// let names: Vec<_> = condition.parameters().map(|mention| &mention.name).collect();
/// assert_eq!(names, ["c", "omega"]);
/// assert!(condition.margin(&[5.0, 0.5]) > 0.0 && condition.margin(&[6.0, 0.5]) < 0.0);
/// # Ok::<(), expression::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Condition {
    root: Expr,
    scope: Scope,
}

impl Condition {
    /// It may run over several lines, and have `#` comments.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let blanked = |line: &str| match line.split_once('#') {
            Some((code, comment)) => format!("{code} {}", " ".repeat(comment.chars().count())),
            None => line.into(),
        };
        let text = text.split('\n').map(blanked).collect::<Vec<_>>().join("\n");
        if text.trim_end().chars().nth(MAX_RULE_LENGTH).is_some() {
            let message = format!("it is over {MAX_RULE_LENGTH} characters long; shorten it");
            return Err(Error::new(MAX_RULE_LENGTH + 1, message));
        }
        let mut scope = Scope::of_bound();
        let root = parser::parse(&tokens::split(text.trim_end())?, Some(&mut scope))?;
        if !is_yes_or_no(&root) {
            let message = "this is a number, and no condition; compare it, as in `abs(omega) < 1`";
            return Err(Error::new(1, message));
        }
        Ok(Self { root, scope })
    }

    /// The names that it reads, in the order that [`Self::margin`] takes their values.
    pub fn parameters(&self) -> impl Iterator<Item = &Mention> + Clone {
        self.scope.parameters()
    }

    /// Positive just where the condition holds, and continuous wherever its terms are. On an edge,
    /// `<` fails and `<=` holds.
    pub fn margin(&self, values: &[f64]) -> f64 {
        let slots: Vec<_> = values.iter().copied().map(Value::Known).collect();
        margin(&self.root, &slots)
    }
}

fn is_yes_or_no(expr: &Expr) -> bool {
    match expr {
        Expr::If(parts) => parts[1..].iter().all(is_yes_or_no),
        _ => expr.is_condition(),
    }
}

fn margin(expr: &Expr, slots: &[Value]) -> f64 {
    let of = |part: &Expr| margin(part, slots);
    match expr {
        Expr::All(parts) => parts.iter().map(of).fold(f64::MAX, f64::min),
        Expr::Any(parts) => parts.iter().map(of).fold(f64::MIN, f64::max),
        Expr::Not(part) => -of(part),
        Expr::If(parts) => of(&parts[if of(&parts[0]) > 0.0 { 1 } else { 2 }]),
        Expr::Compare(first, rest) => {
            let lefts = [&**first].into_iter().chain(rest.iter().map(|(_, side)| side));
            let link = |(left, (comparison, right)): (&Expr, &(Comparison, Expr))| {
                margin_between(*comparison, [left, right], slots)
            };
            lefts.zip(rest).map(link).fold(f64::MAX, f64::min)
        }
        _ => unreachable!("the parser makes conditions of the parts of a condition"),
    }
}

/// Never 0 or NaN.
fn margin_between(comparison: Comparison, sides: [&Expr; 2], slots: &[Value]) -> f64 {
    let [left, right] = sides.map(|side| lower::number(side, slots));
    let size = sides.map(|side| largest_term(side, slots)).into_iter().fold(0.0, f64::max);
    let slack = (ROUNDING * size).max(f64::MIN_POSITIVE);
    let gap = if left == right { 0.0 } else { right - left };
    let margin = match comparison {
        Comparison::Less => gap - slack,
        Comparison::AtMost => gap + slack,
        Comparison::Greater => -gap - slack,
        Comparison::AtLeast => slack - gap,
        Comparison::Equal => slack - gap.abs(),
        Comparison::Unequal if gap.is_nan() => 1.0,
        Comparison::Unequal => gap.abs() - slack,
    };
    match margin {
        0.0 => -f64::MIN_POSITIVE,
        _ if margin.is_nan() => -1.0,
        _ => margin.clamp(f64::MIN, f64::MAX),
    }
}

/// The size of a value or, for a sum, of its largest finite term: what its rounding goes by.
fn largest_term(expr: &Expr, slots: &[Value]) -> f64 {
    use crate::syntax::Operator::{Add, Subtract};
    match expr {
        Expr::Chain(first, rest) if matches!(rest[0].0, Add | Subtract) => {
            let terms = rest.iter().map(|(_, term)| largest_term(term, slots));
            terms.fold(largest_term(first, slots), f64::max)
        }
        _ => Some(lower::number(expr, slots).abs()).filter(|size| size.is_finite()).unwrap_or(0.0),
    }
}
