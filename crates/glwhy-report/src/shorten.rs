//! Short forms of paths and lists.

/// A path without its folders. The path may come from another system, so either kind of slash ends a folder.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// `a, b and 5 more`.
pub fn short_list(items: &[String], most: usize) -> String {
    let (shown, rest) = items.split_at(items.len().min(most));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    shown.join(", ") + &more
}
