//! The keys, and reading the keyboard and the mouse.

use macroquad::prelude::*;

/// Radians of turn for a count of mouse movement. On X11, macroquad hears each more than once.
const SENSITIVITY: f32 = if cfg!(target_os = "linux") {
    0.001
} else {
    0.0025
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Forward,
    Back,
    Left,
    Right,
    Run,
    Jump,
    Crouch,
    Dash,
    Shape,
    Ride,
    Grab,
    Throw,
    Knife,
    View,
    Overlay,
    Options,
    Swap,
    Text,
    Restart,
    Station(usize),
}

/// Each action, its name in a script, and its keys.
pub(crate) const BINDINGS: &[(Action, &str, &[KeyCode])] = {
    use KeyCode::*;
    &[
        (Action::Forward, "w", &[W, Up]),
        (Action::Back, "s", &[S, Down]),
        (Action::Left, "a", &[A, Left]),
        (Action::Right, "d", &[D, Right]),
        (Action::Run, "shift", &[LeftShift, RightShift]),
        (Action::Jump, "space", &[Space]),
        (Action::Crouch, "c", &[C, LeftControl]),
        (Action::Dash, "q", &[Q]),
        (Action::Shape, "z", &[Z]),
        (Action::Ride, "b", &[B]),
        (Action::Grab, "e", &[E]),
        (Action::Throw, "click", &[]),
        (Action::Knife, "f", &[F]),
        (Action::View, "v", &[V]),
        (Action::Overlay, "o", &[O]),
        (Action::Options, "tab", &[Tab]),
        (Action::Swap, "x", &[X]),
        (Action::Text, "h", &[H]),
        (Action::Restart, "r", &[R]),
        (Action::Station(0), "0", &[Key0]),
        (Action::Station(1), "1", &[Key1]),
        (Action::Station(2), "2", &[Key2]),
        (Action::Station(3), "3", &[Key3]),
        (Action::Station(4), "4", &[Key4]),
        (Action::Station(5), "5", &[Key5]),
        (Action::Station(6), "6", &[Key6]),
        (Action::Station(7), "7", &[Key7]),
        (Action::Station(8), "8", &[Key8]),
        (Action::Station(9), "9", &[Key9]),
        (Action::Station(10), "f1", &[F1]),
        (Action::Station(11), "f2", &[F2]),
        (Action::Station(12), "f3", &[F3]),
        (Action::Station(13), "f4", &[F4]),
        (Action::Station(14), "f5", &[F5]),
        (Action::Station(15), "f6", &[F6]),
        (Action::Station(16), "f7", &[F7]),
        (Action::Station(17), "f8", &[F8]),
        (Action::Station(18), "f9", &[F9]),
    ]
};

/// The key of the station at `index`, as its sign shows it.
pub(crate) fn station_key(index: usize) -> String {
    let found = (BINDINGS.iter()).find(|(action, ..)| *action == Action::Station(index));
    found.map_or(String::new(), |(_, name, _)| name.to_uppercase())
}

/// The keys as the screen lists them, a column at a time.
pub(crate) const HELP: [&[(&str, &str)]; 2] = [
    &[
        ("WASD", "walk"),
        ("Mouse", "look"),
        ("Shift", "run"),
        ("Space", "jump"),
        ("C", "crouch, dive"),
        ("Q", "dash"),
        ("E", "grab"),
        ("Click", "throw"),
        ("F", "knife"),
        ("V", "first person"),
    ],
    &[
        ("Z", "change shape"),
        ("B", "ride a long box"),
        ("0-9", "stations"),
        ("F1-F9", "more stations"),
        ("R", "restart station"),
        ("X", "swap controller"),
        ("Tab", "options"),
        ("O", "overlay"),
        ("H", "hide text"),
        ("Esc", "free mouse"),
    ],
];

/// What was asked for in one frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Controls {
    pub held: Vec<Action>,
    /// Those that went down in this frame.
    pub pressed: Vec<Action>,
    /// Radians to the left, and upward.
    pub turn: [f32; 2],
    /// Notches of the wheel, positive for nearer.
    pub zoom: f32,
}

/// The keyboard and the mouse. A click in the window takes the mouse, and Esc gives it back.
#[derive(Default)]
pub(crate) struct Devices {
    wants_mouse: bool,
    /// Where the mouse was in the last frame, while it is taken.
    mouse: Option<Vec2>,
}

impl Devices {
    pub(crate) fn has_mouse(&self) -> bool {
        self.mouse.is_some()
    }

    /// While `is_pointing`, the mouse is left to the sliders.
    pub(crate) fn read(&mut self, is_pointing: bool) -> Controls {
        let actions = |test: fn(KeyCode) -> bool| {
            let on = BINDINGS
                .iter()
                .filter(|(.., keys)| keys.iter().copied().any(test));
            on.map(|&(action, ..)| action).collect()
        };
        let mut controls = Controls {
            held: actions(is_key_down),
            pressed: actions(is_key_pressed),
            ..Controls::default()
        };
        let position = Vec2::from(mouse_position());
        let clicked = is_mouse_button_pressed(MouseButton::Left);
        if let Some(before) = self.mouse {
            controls.turn = ((before - position) * SENSITIVITY).into();
            // Platforms disagree on how much a notch is.
            controls.zoom = mouse_wheel().1.clamp(-1.0, 1.0);
            controls.pressed.extend(clicked.then_some(Action::Throw));
        }

        self.wants_mouse |= clicked && !is_pointing;
        self.wants_mouse &= !is_key_pressed(KeyCode::Escape);
        let takes_mouse = self.wants_mouse && !is_pointing;
        if takes_mouse != self.has_mouse() {
            set_cursor_grab(takes_mouse);
            show_mouse(!takes_mouse);
        }
        self.mouse = takes_mouse.then_some(position);
        controls
    }
}
