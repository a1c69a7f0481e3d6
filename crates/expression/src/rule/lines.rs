//! Reads a rule's text, line by line.

use std::collections::HashMap;

use super::{Assignment, Rule};
use crate::scope::{Scope, is_built_in};
use crate::tokens::{self, Kind, Token};
use crate::{Error, MAX_RULE_LENGTH, Mention, RuleError, parser};

/// `name = value`.
struct Statement<'a> {
    line: usize,
    name: String,
    /// All of them, from the name to an end.
    tokens: Vec<Token<'a>>,
}

pub fn parse(text: &str) -> Result<Rule, RuleError> {
    let statements = statements(text)?;
    refuse_case_twins(&statements)?;
    let mut scope = Scope::of_rule(statements.iter().map(|each| each.name.clone()).collect());
    let mut assignments = Vec::new();
    for Statement { line, name, tokens } in &statements {
        scope.line = *line;
        let right = &tokens[2..];
        let value = parser::parse(right, Some(&mut scope)).map_err(|error| error.on_line(*line))?;
        assignments.push(Assignment {
            slot: scope.assign(name, &tokens[0]),
            value,
            target: Mention { name: name.clone(), line: *line, column: tokens[0].column },
            reads_v: right
                .iter()
                .any(|token| matches!(&token.kind, Kind::Name(name) if name == "v")),
        });
    }
    if !statements.iter().any(|statement| statement.name == "x") {
        let message = "nothing is assigned to `x`, so no member would move; add a line such as \
                       `x = x + v`";
        return Err(match assignments.last() {
            Some(last) => last.target.error(message),
            None => Error::new(1, message).on_line(1),
        });
    }
    let plain = |statement: &Statement<'_>| {
        statement.tokens.iter().map(|token| token.kind.plain()).collect::<Vec<_>>().join(" ")
    };
    let plain = statements.iter().map(plain).collect::<Vec<_>>().join("; ");
    Ok(Rule { text: text.into(), plain, assignments, scope })
}

/// A line break or a semicolon ends one.
fn statements(text: &str) -> Result<Vec<Statement<'_>>, RuleError> {
    let mut statements = Vec::new();
    let mut length = 0;
    for (line, text) in (1..).zip(text.lines()) {
        let code = text.split('#').next().unwrap_or_default().trim_end();
        length += code.chars().count();
        if length > MAX_RULE_LENGTH {
            let message = format!("the rule is over {MAX_RULE_LENGTH} characters long; shorten it");
            return Err(Error::new(1, message).on_line(line));
        }
        let tokens = tokens::split(code).map_err(|error| error.on_line(line))?;
        let parts = tokens.split_inclusive(|token| token.kind == Kind::Symbol(';'));
        for part in parts.filter(|part| part.len() > 1) {
            let mut tokens = part.to_vec();
            tokens[part.len() - 1].kind = Kind::End;
            let name = target(&tokens).map_err(|error| error.on_line(line))?;
            statements.push(Statement { line, name, tokens });
        }
    }
    Ok(statements)
}

fn target(tokens: &[Token<'_>]) -> Result<String, Error> {
    const FORM: &str = "each line assigns a name, as in `x = x + v`";
    let (first, second) = (&tokens[0], &tokens[1]);
    let text = first.text;
    let name = match &first.kind {
        Kind::Name(name) => name,
        Kind::Symbol('+' | '-' | '*' | '/') => {
            let fix = "join it to the line above, or name each part on a line of its own";
            return Err(Error::new(first.column, format!("{FORM}; {fix}")));
        }
        _ => return Err(Error::new(first.column, format!("{FORM}; start with a name in a to z"))),
    };
    let is_compound = tokens.get(2).is_some_and(|third| third.kind == Kind::Symbol('='));
    let fix = match second.kind {
        Kind::Symbol('=') if name == "x" || !is_built_in(name) => return Ok(name.clone()),
        Kind::Symbol('=') => {
            let message = format!("`{text}` is built in, and cannot be assigned; use another name");
            return Err(Error::new(first.column, message));
        }
        Kind::Symbol(operator @ ('+' | '-' | '*' | '/')) if is_compound => {
            format!("write `{text} = {text} {operator} (…)`")
        }
        Kind::Symbol('[' | '(') => format!("write `{text}` alone, with no index or brackets"),
        _ => format!("write `=` after `{text}`"),
    };
    Err(Error::new(second.column, format!("{FORM}; {fix}")))
}

/// Names mean the same in any letter case, which is not what a paper means by `a` and `A`.
fn refuse_case_twins(statements: &[Statement<'_>]) -> Result<(), RuleError> {
    let mut spellings = HashMap::new();
    for Statement { line, tokens, .. } in statements {
        for (token, next) in tokens.iter().zip(&tokens[1..]) {
            let Kind::Name(name) = &token.kind else { continue };
            let is_value =
                next.kind != Kind::Symbol('(') && !["and", "or", "not"].contains(&&**name);
            if !is_value || !token.text.is_ascii() {
                continue;
            }
            let first = *spellings.entry(name).or_insert(token.text);
            if first != token.text {
                let message = format!(
                    "`{}` and `{first}` differ only in letter case; rename one, or spell both alike",
                    token.text
                );
                return Err(Error::new(token.column, message).on_line(*line));
            }
        }
    }
    Ok(())
}
