use crate::rules::prelude::*;

rule! {
    /// `glDrawRangeElements` uses an index outside the range that it promises.
    ///
    /// `start` and `end` are the lowest and highest value among the indices, not positions in the index list. Many
    /// drivers ignore them. Others fetch only those vertices, and draw garbage for the rest.
    ///
    /// ## Fix
    /// Pass the true range, or call `glDrawElements`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLuint[]){0, 1, 2});
    /// -glDrawRangeElements(GL_TRIANGLES, 0, 1, 3, GL_UNSIGNED_INT, NULL);
    /// +glDrawRangeElements(GL_TRIANGLES, 0, 2, 3, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > the draw uses indices from 0 to 2, outside the range 0 to 1 that it gives as `start` and `end`
    "indices-outside-range": Error,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let (start, end) = draw.decoded()?.promised?;
    let reach = draw.reaches().first()?;
    let (lowest, highest) = (reach.lowest - reach.batch.first, reach.highest - reach.batch.first);
    (lowest < start.into() || highest > end.into()).then(|| {
        let range = format!("the range {start} to {end} that it gives as `start` and `end`");
        Diagnosis::new(format!("the draw uses indices from {lowest} to {highest}, outside {range}"))
            .about(draw.input_subject())
            .help("pass the lowest and the highest index, or call glDrawElements")
    })
}
