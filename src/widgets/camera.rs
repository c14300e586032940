//! Pan and zoom, by mouse, touch and keyboard.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::size_of;

type Point = (f64, f64);

/// A pointer that moves less than this many pixels is a click.
const CLICK_SLOP: f64 = 4.0;
const ZOOM_STEP: f64 = 1.4;
const RIM: f64 = 4.0;
const REVEALING_MARGIN: f64 = 60.0;

/// Content at `(x, y)` appears at `origin + scale * (x, y)`.
#[derive(Clone, Copy, PartialEq)]
pub struct Lens {
    pub origin: Point,
    pub scale: f64,
}

/// How content first appears in its frame.
#[derive(Clone, Copy)]
pub struct Fitting {
    /// Room that is kept free at the top and the left.
    pub gutter: f64,
    /// Small content is enlarged no further than this.
    pub natural_scale: f64,
    /// Content that would have to shrink below this opens at its top instead, large enough to read.
    pub least_scale: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Opening,
    Whole,
    Chosen(Lens),
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub lens: Memo<Lens>,
    pub size: ReadSignal<Point>,
    frame: NodeRef<Div>,
    /// The scale at which everything shows.
    whole_scale: Memo<f64>,
    aim: RwSignal<Aim>,
    largest_scale: f64,
}

impl Camera {
    pub fn new(content: Signal<Point>, fitting: Fitting) -> Camera {
        let frame = NodeRef::new();
        let size = size_of(frame);
        let corner = fitting.gutter + RIM;
        let room = move || {
            let (across, down) = size.get();
            (
                (across - corner - RIM).max(1.0),
                (down - corner - RIM).max(1.0),
            )
        };
        let whole_scale = Memo::new(move |_| {
            let ((width, height), room) = (content.get(), room());
            (room.0 / width.max(1.0))
                .min(room.1 / height.max(1.0))
                .min(fitting.natural_scale)
        });
        let aim = RwSignal::new(Aim::Opening);
        let lens = Memo::new(move |_| {
            let scale = match aim.get() {
                Aim::Chosen(lens) => return lens,
                Aim::Opening if whole_scale.get() < fitting.least_scale => {
                    fitting.least_scale * 1.3
                }
                Aim::Opening | Aim::Whole => whole_scale.get(),
            };
            let ((width, height), room) = (content.get(), room());
            let spare = (room.0 - width * scale, (room.1 - height * scale).max(0.0));
            Lens {
                origin: (corner + spare.0 / 2.0, corner + spare.1 / 2.0),
                scale,
            }
        });
        Camera {
            lens,
            size,
            frame,
            whole_scale,
            aim,
            largest_scale: fitting.natural_scale * 3.0,
        }
    }

    /// For new content.
    pub fn reset(self) {
        self.aim.set(Aim::Opening);
    }

    /// Pans, and zooms out, just enough to bring these elements of the content into the frame.
    pub fn reveal(self, elements: &[Element]) {
        let Some(frame) = self
            .frame
            .try_get_untracked()
            .flatten()
            .filter(|_| !elements.is_empty())
        else {
            return;
        };
        let outer = frame.get_bounding_client_rect();
        let (mut first, mut last) = ((f64::MAX, f64::MAX), (f64::MIN, f64::MIN));
        for inner in elements.iter().map(Element::get_bounding_client_rect) {
            first = (
                first.0.min(inner.left() - outer.left()),
                first.1.min(inner.top() - outer.top()),
            );
            last = (
                last.0.max(inner.right() - outer.left()),
                last.1.max(inner.bottom() - outer.top()),
            );
        }
        let size = (last.0 - first.0, last.1 - first.1);
        let fitting = |size: f64, room: f64| (room - 4.0 * RIM).max(1.0) / size;
        let factor = fitting(size.0, outer.width())
            .min(fitting(size.1, outer.height()))
            .min(1.0);
        let shift = |start: f64, size: f64, room: f64| {
            let spare = room - size * factor;
            let margin = REVEALING_MARGIN.min(spare / 2.0);
            match start {
                _ if start < 0.0 || factor < 1.0 => start.max(margin).min(spare - margin) - start,
                _ if start > spare => spare - margin - start,
                _ => 0.0,
            }
        };
        if factor < 1.0 {
            self.zoom_at(first, factor);
        }
        let shifts = (
            shift(first.0, size.0, outer.width()),
            shift(first.1, size.1, outer.height()),
        );
        if shifts != (0.0, 0.0) {
            self.pan(shifts);
        }
    }

    fn fit(self) {
        self.aim.set(Aim::Whole);
    }

    fn opened_in_part(self) -> bool {
        self.aim.get() == Aim::Opening && self.lens.get().scale > self.whole_scale.get()
    }

    pub fn centre_on(self, (x, y): Point, scale: f64) {
        let (width, height) = self.size.get_untracked();
        self.aim.set(Aim::Chosen(Lens {
            origin: (width / 2.0 - x * scale, height / 2.0 - y * scale),
            scale,
        }));
    }

    /// Where a pointer is, within the frame.
    pub fn locate(self, event: &MouseEvent) -> Point {
        let corner = self
            .frame
            .get_untracked()
            .map(|frame| frame.get_bounding_client_rect())
            .map_or((0.0, 0.0), |frame| (frame.left(), frame.top()));
        (
            f64::from(event.client_x()) - corner.0,
            f64::from(event.client_y()) - corner.1,
        )
    }

    fn pan(self, (across, down): Point) {
        let Lens { origin, scale } = self.lens.get_untracked();
        self.aim.set(Aim::Chosen(Lens {
            origin: (origin.0 + across, origin.1 + down),
            scale,
        }));
    }

    fn zoom_at(self, (x, y): Point, factor: f64) {
        let Lens { origin, scale } = self.lens.get_untracked();
        let zoomed = (scale * factor)
            .min(self.largest_scale)
            .max(self.whole_scale.get_untracked() / 2.0);
        let keep = |at: f64, origin: f64| at - (at - origin) * zoomed / scale;
        self.aim.set(Aim::Chosen(Lens {
            origin: (keep(x, origin.0), keep(y, origin.1)),
            scale: zoomed,
        }));
    }

    fn zoom(self, factor: f64) {
        let (width, height) = self.size.get_untracked();
        self.zoom_at((width / 2.0, height / 2.0), factor);
    }

    fn press(self, event: KeyboardEvent) {
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowLeft" => self.pan((60.0, 0.0)),
            "ArrowRight" => self.pan((-60.0, 0.0)),
            "ArrowUp" => self.pan((0.0, 60.0)),
            "ArrowDown" => self.pan((0.0, -60.0)),
            "+" | "=" => self.zoom(ZOOM_STEP),
            "-" => self.zoom(1.0 / ZOOM_STEP),
            "0" => self.fit(),
            _ => return,
        }
        event.prevent_default();
    }
}

/// The frame that a camera looks through. On a page that scrolls, the wheel zooms only with Ctrl.
#[component]
pub fn Viewport(
    camera: Camera,
    label: &'static str,
    #[prop(optional)] page_scrolls: bool,
    children: Children,
) -> impl IntoView {
    let pointers = StoredValue::new(Vec::<(i32, Point)>::new());
    let distance = |a: Point, b: Point| (a.0 - b.0).hypot(a.1 - b.1);
    let down = move |event: PointerEvent| {
        pointers
            .write_value()
            .push((event.pointer_id(), camera.locate(&event)))
    };
    let up = move |event: PointerEvent| {
        pointers
            .write_value()
            .retain(|(id, _)| *id != event.pointer_id())
    };
    let moved = move |event: PointerEvent| {
        let (id, now, mut pointers) = (
            event.pointer_id(),
            camera.locate(&event),
            pointers.write_value(),
        );
        let Some((index, frame)) = pointers
            .iter()
            .position(|pointer| pointer.0 == id)
            .zip(camera.frame.get_untracked())
        else {
            return;
        };
        let before = pointers[index].1;
        // Capturing redirects the click to the frame, so that a drag selects nothing.
        if !frame.has_pointer_capture(id)
            && (distance(before, now) < CLICK_SLOP || frame.set_pointer_capture(id).is_err())
        {
            return;
        }
        pointers[index].1 = now;
        match pointers.iter().find(|pointer| pointer.0 != id) {
            Some(&(_, anchor)) => camera.zoom_at(
                anchor,
                distance(now, anchor) / distance(before, anchor).max(1.0),
            ),
            None => camera.pan((now.0 - before.0, now.1 - before.1)),
        }
    };
    let wheel = move |event: WheelEvent| {
        if !page_scrolls || event.ctrl_key() || event.meta_key() {
            event.prevent_default();
            let pixels = event.delta_y()
                * if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL {
                    1.0
                } else {
                    30.0
                };
            camera.zoom_at(
                camera.locate(&event),
                (-pixels.clamp(-150.0, 150.0) / 400.0).exp(),
            );
        }
    };
    view! {
        <div class="viewport">
            <div
                node_ref=camera.frame class="frame" tabindex="0" role="group" aria-label=label
                on:pointerdown=down on:pointermove=moved on:pointerup=up on:pointercancel=up on:pointerleave=up
                on:wheel=wheel on:keydown=move |event| camera.press(event)
            >
                {children()}
            </div>
            <div class="zoom">
                <Show when=move || camera.opened_in_part()><span class="badge">"Drag to see the rest"</span></Show>
                <button aria-label="Zoom in" on:click=move |_| camera.zoom(ZOOM_STEP)>"+"</button>
                <button aria-label="Zoom out" on:click=move |_| camera.zoom(1.0 / ZOOM_STEP)>"−"</button>
                <button on:click=move |_| camera.fit()>"Fit"</button>
            </div>
        </div>
    }
}
