//! Reads the vertices that a draw fetches, and describes them.

use super::{Array, Geometry, Vertices};
use crate::replay::Recording;
use crate::replay::kept::blocks::last_writer;
use crate::replay::kept::description::Description;
use crate::replay::kept::store::{Store, read_bytes};
use crate::tracker::record::numbers_of;
use glwhy_checks::history::{Moment, Part as ObjectPart, Setting};
use glwhy_checks::state::{Attribute, Batch, Number, unpack_indices};
use glwhy_checks::{Draw, Scope, View};
use glwhy_gl::consts::*;
use glwhy_gl::registry::{name, name_in};
use glwhy_gl::{Arg, Family, Func, Group, ObjectKind};
use glwhy_report::capture::InputKind;
use glwhy_report::numbers_text;
use std::ops::RangeInclusive;

const UNREADABLE: &str = "its vertices cannot be read back";
const MOST_COMMANDS: u64 = 1 << 18;
/// The elements of an array that are described one by one.
const MOST_LISTED: usize = 24;

fn name_of(attribute: &Attribute) -> String {
    match (attribute.fixed, &attribute.input) {
        (Some(array), _) => array.built_in.to_owned(),
        (None, Some(input)) if input.location as u32 == attribute.index => input.name.clone(),
        (None, input) => format!("{}+{}", input.as_ref().map_or("", |it| &it.name), attribute.index),
    }
}

impl Geometry {
    pub fn take(
        draw: &Draw,
        own: Moment,
        store: &mut Store,
        description: &mut Description,
    ) -> Result<Self, &'static str> {
        let (call, unit) = (&draw.call, Batch { count: 1, instances: 1, ..Batch::default() });
        let mode = call.uint(Arg::Mode).unwrap_or(GL_POLYGON);
        let mut argument =
            |name, text: String| _ = description.add(InputKind::Argument, name, "", Some(own)).text(text);
        let vertices = match call.family() {
            Family::Begin => Vertices::Immediate(Recording::default()),
            Family::CallList => Vertices::List(call.words[0] as u32),
            Family::Rect => {
                let corners = numbers_of(call).try_into().map_err(|_| UNREADABLE)?;
                argument("the rectangle", format!("{corners:?}"));
                Vertices::Rect(corners)
            }
            Family::DrawArrays | Family::DrawElements => Vertices::Arrays(None),
            _ => return Err(UNREADABLE),
        };
        if call.position(Arg::Mode).is_some() {
            argument("the primitive", name_in(Group::PrimitiveType, mode).to_string());
        }
        let mut geometry =
            Self { vertices, mode, batches: vec![unit], restart: None, arrays: Vec::new(), constants: Vec::new() };
        let used = if geometry.has_arrays() { geometry.take_batches(draw, own, store, description)? } else { None };
        for attribute in draw.attributes() {
            match used.clone().filter(|_| attribute.enabled) {
                Some(used) => geometry.take_array(draw, attribute, used, store, description)?,
                None => geometry.take_constant(draw, attribute, used.is_some(), description),
            }
        }
        Ok(geometry)
    }

    /// Gives the lowest and the highest vertex that they use.
    fn take_batches(
        &mut self,
        draw: &Draw,
        own: Moment,
        store: &mut Store,
        description: &mut Description,
    ) -> Result<Option<RangeInclusive<u64>>, &'static str> {
        let call = draw.decode_draw_up_to(&draw.call, MOST_COMMANDS).filter(|it| it.is_whole).ok_or(UNREADABLE)?;
        let commands = call.indirect.and_then(|it| last_writer(draw, &draw.buffer(it.buffer)?, it.offset..it.end()));
        let sum = |part: fn(&Batch) -> i64| call.batches.iter().map(part).sum::<i64>().to_string();
        for (name, text) in
            [("the vertex count", sum(|it| it.count as i64)), ("the instance count", sum(|it| it.instances as i64))]
        {
            description.add(InputKind::Argument, name, "", commands.or(Some(own))).text(text);
        }
        let starts = format!(
            "vertex {}, instance {}, index byte {}",
            sum(|it| it.first),
            sum(|it| it.base_instance as i64),
            if call.indices.is_some_and(|it| it.buffer != 0) { sum(|it| it.index_offset as i64) } else { "0".into() }
        );
        description.add(InputKind::Argument, "the start", "", commands.or(Some(own))).text(starts).means();
        let bound = draw.history.set(Setting::VertexArray).map(Moment::from);
        description.add_binding(
            InputKind::Argument,
            "the vertex array",
            draw.title(ObjectKind::VertexArray, draw.vertex_array()),
            bound,
        );
        self.batches = call.batches;
        let (mut lowest, mut highest) = (i64::MAX, -1);
        if let Some(source) = call.indices {
            let (mut all, mut set) = (Vec::new(), None);
            let buffer = (source.buffer != 0).then(|| draw.element_buffer(source).ok_or(UNREADABLE)).transpose()?;
            self.restart = draw.restart_index(source);
            for batch in self.batches.iter_mut().filter(|it| !it.is_empty()) {
                let length = batch.count * source.bytes();
                let bytes = read_bytes(draw, source.buffer, batch.index_offset, length).ok_or(UNREADABLE)?;
                set = set
                    .or_else(|| last_writer(draw, buffer.as_ref()?, batch.index_offset..batch.index_offset + length));
                for index in unpack_indices(&bytes, source.bytes()).into_iter().filter(|&it| Some(it) != self.restart) {
                    (lowest, highest) =
                        (lowest.min(batch.first + i64::from(index)), highest.max(batch.first + i64::from(index)));
                }
                batch.index_offset = all.len() as u64;
                all.extend(bytes);
            }
            let bytes = store.keep(all)?;
            let listed = unpack_indices(
                &bytes.data[..bytes.data.len().min(MOST_LISTED * source.bytes() as usize)],
                source.bytes(),
            );
            let attached =
                draw.vertex_array_history().and_then(|it| it.part(ObjectPart::ElementBuffer)).map(Moment::from);
            buffer.map(|it| description.add_binding(InputKind::Indices, "the indices", it.to_string(), attached));
            description
                .add(InputKind::Indices, "the indices", "type", Some(own))
                .text(name(source.index_type).to_string())
                .means();
            let given = description
                .add(InputKind::Indices, "the indices", "", set.or(Some(own)))
                .text(format!("from {lowest} to {highest}"))
                .digest(bytes.digest);
            given.input.elements = Some(listed.iter().map(u32::to_string).collect::<Vec<_>>().join(";"));
            self.vertices = Vertices::Arrays(Some((source, bytes)));
        } else {
            for batch in self.batches.iter().filter(|it| !it.is_empty()) {
                (lowest, highest) = (lowest.min(batch.first), highest.max(batch.first + batch.count as i64 - 1));
            }
        }
        Ok((highest >= 0).then(|| lowest.max(0) as u64..=highest as u64))
    }

    fn take_array(
        &mut self,
        view: &View,
        attribute: &Attribute,
        vertices: RangeInclusive<u64>,
        store: &mut Store,
        description: &mut Description,
    ) -> Result<(), &'static str> {
        let live = || self.batches.iter().filter(|it| !it.is_empty());
        let (first, last) = match u64::from(attribute.divisor) {
            0 => vertices.into_inner(),
            divisor => (
                live().map(|it| it.base_instance).min().unwrap_or(0),
                live().map(|it| it.base_instance + (it.instances - 1) / divisor).max().unwrap_or(0),
            ),
        };
        let (name, size, described) =
            (name_of(attribute), attribute.bytes(), view.described_by(attribute).map(Moment::from));
        let (sourced, switched) =
            (view.sourced_by(attribute).map(Moment::from), view.switched_by(attribute).map(Moment::from));
        let divided = view
            .vertex_array_history()
            .and_then(|it| it.part(ObjectPart::AttributeDivisor(attribute.binding)))
            .map(Moment::from);
        let form = if attribute.integer {
            " as integers"
        } else if attribute.normalized {
            ", normalised"
        } else {
            ""
        };
        description.add(InputKind::Attribute, &name, "array", switched).text("enabled");
        description.add(InputKind::Attribute, &name, "format", described).text(format!(
            "{} x {}{form}",
            attribute.components(),
            glwhy_gl::registry::name(attribute.component_type)
        ));
        description.add(InputKind::Attribute, &name, "divisor", divided).text(attribute.divisor.to_string());
        let offset = if attribute.buffer == 0 { String::new() } else { format!(", offset {}", attribute.offset) };
        description
            .add(InputKind::Attribute, &name, "layout", sourced)
            .text(format!("stride {}{offset}", attribute.stride))
            .means();
        let buffer = (attribute.buffer != 0).then(|| view.attribute_buffer(attribute).ok_or(UNREADABLE)).transpose()?;
        buffer.map(|it| description.add_binding(InputKind::Attribute, &name, it.to_string(), sourced));
        // What lies past the end of a buffer is left out.
        let end = attribute.end_of(last).min(buffer.and_then(|it| it.size()).unwrap_or(u64::MAX));
        let start = (attribute.end_of(first) - size).min(end);
        let mut packed = read_bytes(view, attribute.buffer, start, end - start).ok_or(UNREADABLE)?;
        if attribute.stride != size {
            let elements =
                (0..=last - first).map_while(|at| packed.get((at * attribute.stride) as usize..)?.get(..size as usize));
            packed = elements.flatten().copied().collect();
        }
        let bytes = store.keep(packed)?;
        let listed = bytes
            .data
            .chunks(size as usize)
            .take(MOST_LISTED)
            .filter_map(|it| Some(numbers_text(&attribute.decode(it)?[..attribute.components() as usize])));
        let set = buffer.and_then(|it| last_writer(view, &it, start..end)).or(sourced);
        let given = description
            .add_contents(InputKind::Attribute, &name, "", (set, store.shader_writer(view, attribute.buffer, set)))
            .text(format!("elements {first} to {last}"))
            .digest(bytes.digest);
        given.input.elements = Some(listed.collect::<Vec<_>>().join(";"));
        let missing = (last - first + 1).saturating_mul(size).saturating_sub(bytes.data.len() as u64);
        self.arrays.push(Array { attribute: attribute.clone(), first, bytes });
        if missing > 0 { Err("it reads past the end of a vertex buffer") } else { Ok(()) }
    }

    fn take_constant(&mut self, view: &View, attribute: &Attribute, has_arrays: bool, description: &mut Description) {
        let is_integer = attribute.input_type().is_some_and(|it| matches!(it.number, Number::Int | Number::Uint));
        let current =
            |name, family| (view.driver.ask(Scope::Unit(0), Func::GetFloatv, &[name]), view.history.last(family));
        let (answer, set) = match attribute.fixed.map(|it| it.capability) {
            Some(GL_COLOR_ARRAY) => current(GL_CURRENT_COLOR, Family::Color),
            Some(GL_NORMAL_ARRAY) => current(GL_CURRENT_NORMAL, Family::Normal),
            Some(GL_TEXTURE_COORD_ARRAY) => current(GL_CURRENT_TEXTURE_COORDS, Family::TexCoord),
            Some(_) => (None, None),
            None => {
                let getter = if is_integer { Func::GetVertexAttribIiv } else { Func::GetVertexAttribfv };
                (
                    view.ask(getter, &[attribute.index, GL_CURRENT_VERTEX_ATTRIB]),
                    view.history.set(Setting::ConstantAttribute(attribute.index)),
                )
            }
        };
        let name = name_of(attribute);
        if has_arrays {
            description
                .add(InputKind::Attribute, &name, "array", view.switched_by(attribute).map(Moment::from))
                .text("disabled");
        }
        let Some(answer) = answer else { return };
        let values = if is_integer { answer.ints::<4>().map(f64::from) } else { answer.floats::<4>().map(f64::from) };
        description.add(InputKind::Attribute, &name, "current value", set.map(Moment::from)).floats(&values, 0);
        let component_type = if is_integer { GL_INT } else { GL_FLOAT };
        let attribute = Attribute {
            size: 4,
            component_type,
            integer: is_integer,
            normalized: false,
            divisor: 0,
            ..attribute.clone()
        };
        self.constants.push((attribute, answer.ints().map(|it| it as u32)));
    }
}
