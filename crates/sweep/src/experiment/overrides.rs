//! `--set KEY=VALUE`, applied to the document before it is checked.
//!
//! A bare key goes to the top of the file, or to every entry that has such a key. A prefix narrows
//! that to one kind of entry (`landscape.dims`), or to those of one name or label (`gcba.walk`).
//! `landscape=…`, `algorithm=…` and `dataset=…` keep only the entries named, adding any that are new.

use itertools::Itertools;
use swarm_core::{ON_MASKS, ON_POINTS};

use super::algorithm::PHI;
use super::node::{Item, Node};
use super::write::quoted;
use super::{TOP_KEYS, algorithm, dataset, landscape};
use crate::text::suggestion;
use crate::{Error, Result};

const KINDS: [&str; 3] = ["algorithm", "landscape", "dataset"];

pub(super) fn apply(document: &mut Node, assignment: &str) -> Result<()> {
    let source = format!("--set {assignment}");
    let Some((path, value)) = assignment.split_once('=') else {
        return Err(Error::Input(format!("{source}: write KEY=VALUE, as in --set runs=100")));
    };
    let (scope, key) =
        path.trim().rsplit_once('.').map_or((None, path.trim()), |(scope, key)| (Some(scope), key));
    let parse = |value: &str| Node::parse(&source, &format!("{} = {value}", quoted(key)), false);
    // A shell eats quotes, so bare words and lists of them count as text.
    let bare = |word: &str| if parse(word).is_ok() { word.into() } else { quoted(word.trim()) };
    let parsed = parse(value).or_else(|error| {
        match value.trim().strip_prefix('[').and_then(|v| v.strip_suffix(']')) {
            Some(words) => parse(&format!("[{}]", words.split(',').map(bare).join(","))),
            None if value.trim().starts_with('{') => Err(error),
            None => parse(&bare(value)),
        }
    })?;
    let value = parsed.fields("")?.nodes[0].clone();

    let top = children(document);
    match scope {
        None if KINDS.contains(&value.key.as_str()) => keep_only(top, &value),
        None if TOP_KEYS.contains(&value.key.as_str()) => {
            put(top, value);
            Ok(())
        }
        _ => set_in_entries(top, scope, &value),
    }
}

/// The keys of a table, or the entries of a list.
fn children(node: &mut Node) -> &mut Vec<Node> {
    if !matches!(node.item, Item::List(_) | Item::Table(_)) {
        node.item = Item::List(vec![node.clone()]);
    }
    match &mut node.item {
        Item::List(nodes) | Item::Table(nodes) => nodes,
        _ => unreachable!("it has just been made a list"),
    }
}

fn entries(node: &mut Node) -> &mut Vec<Node> {
    node.item = Item::List(node.items().to_vec());
    children(node)
}

fn word(entry: &Node, key: &str) -> Option<String> {
    entry.fields("").ok()?.get(key)?.name().ok()
}

/// The entries that `name` means: one with just that label, or else all with such a name or label.
fn called<'a>(name: &'a str, entries: &[Node]) -> impl Fn(&Node) -> bool + use<'a> {
    let is_labelled = move |entry: &Node| word(entry, "label").is_some_and(|label| label == name);
    let any_labelled = entries.iter().any(is_labelled);
    move |entry| {
        let mut words = ["name", "label"].into_iter().filter_map(|key| word(entry, key));
        if any_labelled {
            is_labelled(entry)
        } else {
            words.any(|own| own.to_lowercase() == name.to_lowercase())
        }
    }
}

/// Sets a key, and takes out those that it replaces.
fn put(table: &mut Vec<Node>, value: Node) {
    let replaced: &[&str] = match value.key.as_str() {
        "iterations" => &["evaluations"],
        "evaluations" => &["iterations"],
        PHI => &["c1", "c2"],
        _ => &[],
    };
    if let (Some(phi), "c1" | "c2") =
        (table.iter_mut().find(|node| node.key == PHI), value.key.as_str())
    {
        phi.key = if value.key == "c1" { "c2" } else { "c1" }.into();
    }
    table.retain(|node| node.key != value.key && !replaced.contains(&node.key.as_str()));
    table.push(value);
}

fn keys_of(entry: &Node) -> Vec<&'static str> {
    match entry.key.as_str() {
        "landscape" => landscape::KEYS.to_vec(),
        "dataset" => dataset::KEYS.to_vec(),
        _ => {
            let name = word(entry, "name").unwrap_or_default();
            let algorithm = ON_POINTS
                .iter()
                .chain(ON_MASKS)
                .find(|known| known.name.eq_ignore_ascii_case(&name));
            algorithm.map(algorithm::keys).unwrap_or_default()
        }
    }
}

fn set_in_entries(top: &mut [Node], scope: Option<&str>, value: &Node) -> Result<()> {
    let all = top.iter().flat_map(Node::items).cloned().collect_vec();
    let is_meant = called(scope.unwrap_or_default(), &all);
    let lists = top.iter_mut().filter(|node| KINDS.contains(&node.key.as_str()));
    let (mut scopes, mut keys, mut kinds_set) = (Vec::new(), Vec::new(), Vec::new());
    for entry in lists.flat_map(entries) {
        scopes.extend(
            [Some(entry.key.clone()), word(entry, "name"), word(entry, "label")]
                .into_iter()
                .flatten(),
        );
        if scope.is_none_or(|scope| entry.key.eq_ignore_ascii_case(scope) || is_meant(entry)) {
            let own_keys = keys_of(entry);
            if own_keys.contains(&value.key.as_str()) {
                kinds_set.push(entry.key.clone());
                put(children(entry), value.clone());
            }
            keys.extend(own_keys);
        }
    }
    let key = &value.key;
    let problem = match (kinds_set.into_iter().unique().collect_vec().as_slice(), scope) {
        ([_], _) => return Ok(()),
        ([one, other, ..], _) => {
            format!("`{key}` is ambiguous; write {one}.{key} or {other}.{key}")
        }
        ([], Some(scope)) if keys.is_empty() => {
            format!(
                "no entry is called `{scope}`; {}",
                suggestion(scope, scopes.iter().map(String::as_str).unique())
            )
        }
        ([], _) => {
            let keys = TOP_KEYS.iter().copied().filter(|_| scope.is_none()).chain(keys).unique();
            format!("nothing here has the key `{key}`; {}", suggestion(key, keys))
        }
    };
    Err(value.origin.error(problem))
}

fn keep_only(top: &mut Vec<Node>, names: &Node) -> Result<()> {
    let present =
        top.iter().find(|node| node.key == names.key).map_or(&[][..], Node::items).to_vec();
    let mut kept = Vec::new();
    for name in names.items() {
        let wanted = name.name()?;
        let before = kept.len();
        let is_meant = called(&wanted, &present);
        kept.extend(present.iter().filter(|entry| is_meant(entry)).cloned());
        if kept.len() == before {
            let key = if names.key == "dataset" { "path" } else { "name" };
            kept.push(Node {
                item: Item::Table(vec![Node { key: key.into(), ..name.clone() }]),
                ..name.clone()
            });
        }
    }
    let label = |entry: &Node| word(entry, "label").or_else(|| word(entry, "name"));
    let gone = present
        .iter()
        .filter_map(label)
        .filter(|old| !kept.iter().filter_map(label).contains(old))
        .collect_vec();
    let is_gone = |node: &Node| node.name().is_ok_and(|name| gone.contains(&name));
    put(top, Node { item: Item::List(kept), ..names.clone() });

    // What referred to the entries that are gone goes with them.
    let column = usize::from(names.key != "algorithm");
    for table in top.iter_mut().filter(|node| node.key == "published").flat_map(entries) {
        for rows in children(table).iter_mut().filter(|node| node.key == "rows") {
            entries(rows).retain(|row| !row.items().get(column).is_some_and(is_gone));
        }
    }
    for algorithms in top.iter_mut().filter(|node| node.key == "algorithm" && column == 1) {
        entries(algorithms).retain_mut(|entry| {
            children(entry).iter_mut().filter(|node| node.key == "only").all(|only| {
                entries(only).retain(|label| !is_gone(label));
                !only.items().is_empty()
            })
        });
    }
    Ok(())
}
