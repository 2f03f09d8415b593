use crate::rules::prelude::*;

rule! {
    /// A draw starts before vertex 0, has a negative count in its list, or has a range that ends before it starts.
    ///
    /// `start` and `end` of `glDrawRangeElements` are the lowest and the highest index, not an offset and a count.
    ///
    /// ## Fix
    /// Find where the value is computed.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLuint[]){0, 1, 2});
    /// -glDrawRangeElements(GL_TRIANGLES, 2, 0, 3, GL_UNSIGNED_INT, NULL);
    /// +glDrawRangeElements(GL_TRIANGLES, 0, 2, 3, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > `end` is 0 in glDrawRangeElements, which is less than `start`, 2
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -glMultiDrawArrays(GL_TRIANGLES, (GLint[]){0, 0}, (GLsizei[]){3, -3}, 2);
    /// +glMultiDrawArrays(GL_TRIANGLES, (GLint[]){0, 0}, (GLsizei[]){3, 3}, 2);
    /// ```
    /// > `count[1]` is -3 in glMultiDrawArrays, but it cannot be negative
    "bad-draw-range": Error,
    OnFailure(&[Family::DrawArrays, Family::DrawElements], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    if let Some((start, end)) = call.uint(Arg::Start).zip(call.uint(Arg::End)).filter(|(start, end)| end < start) {
        let message = format!("`end` is {end} in {}, which is less than `start`, {start}", call.name());
        return Some(Diagnosis::new(message).help("pass the lowest and the highest index that the draw uses"));
    }
    let in_list = |param: Arg| {
        let values =
            failure.uints_at(call.pointer(param)?, usize::try_from(call.int(Arg::DrawCount)?).ok()?.min(1 << 16))?;
        let at = values.iter().position(|&value| (value as i32) < 0)?;
        Some((format!("{}[{at}]", call.spelling(param)), i64::from(values[at] as i32)))
    };
    let first = call.int(Arg::First).filter(|&first| first < 0).map(|first| ("first".to_owned(), first));
    let (param, value) = first.or_else(|| in_list(Arg::Count)).or_else(|| in_list(Arg::First))?;
    let message = format!("`{param}` is {value} in {}, but it cannot be negative", call.name());
    Some(Diagnosis::new(message).help(format!("check how `{param}` is computed")))
}
