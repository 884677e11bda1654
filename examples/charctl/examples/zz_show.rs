#![allow(missing_docs)]
use charctl_cli::{geometry::Segment, runner::Runner, scene::*, soak::Watch};
use glam::*;
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let mut s = Scene::read(a[1].as_ref()).unwrap();
    if let Ok(v) = std::env::var("RATE") {
        let v: Vec<f64> = v.split(',').map(|x| x.parse().unwrap()).collect();
        let way = DVec3::from(s.script[1].walk) * s.dt * s.script[1].ticks as f64;
        let t = (way.length() / v[1] * v[0]).round().max(1.0);
        s.dt = 1.0 / v[0];
        s.script[1].ticks = t as u32;
        s.script[1].walk = (way * v[0] / t).into();
    }
    let n = s.tick_count() as i64;
    let arg = |i: usize, d: i64| a.get(i).map_or(d, |x| x.parse().unwrap());
    let (lo, hi) = (arg(2, -3), arg(3, n));
    let lo = if lo < 0 { n + lo + 1 } else { lo };
    let (c, up) = (&s.config, s.unit_up());
    let r = s.character.radius;
    println!(
        "== {} {}\n r {:.4} h {:.3} skin {:.4} slope {:.2} step {:.4} width {:.4} snap {:.3} ticks {n}",
        a[1],
        s.about.chars().take(110).collect::<String>(),
        r,
        s.character.height,
        c.skin_width,
        c.max_slope_degrees,
        c.max_step_height,
        c.min_step_width,
        c.snap_distance
    );
    println!(
        " {:?}",
        s.bodies
            .iter()
            .map(|b| format!("{:?}", b.shape)
                .split('(')
                .next()
                .unwrap()
                .to_owned())
            .collect::<Vec<_>>()
    );
    let f = DQuat::from_rotation_arc(up, DVec3::Y);
    let o = DVec3::from(s.character.feet);
    let solid = Watch::solid_of(&s);
    let mut run = Runner::new(&s).unwrap();
    let mut p = o;
    for (i, (step, first)) in s.ticks().enumerate() {
        let i = i as i64 + 1;
        if (lo..=hi).contains(&i) {
            eprintln!("--");
        }
        let l = run.tick(step, first).unwrap();
        let feet = DVec3::from(l.feet);
        if (lo..=hi).contains(&i) {
            print!(
                "{i} {} at {:.4} ask {:.4} went {:.4}",
                if l.grounded { 'G' } else { '-' },
                f * (feet - o),
                f * run.wanted(),
                f * (feet - p)
            );
            let mut seen: Vec<DVec3> = vec![];
            for t in solid.near(
                Segment::axis(feet, up, r, l.height),
                r + c.skin_width + 0.03 * r,
            ) {
                let m = f * t.normal;
                if seen.iter().any(|q| q.distance(t.point) < 1e-5) {
                    continue;
                }
                seen.push(t.point);
                let e = t.point + up * 0.001;
                let top = (e - t.piece.nearest(e)).normalize_or_zero();
                print!(
                    "\n      {:.1}° hd {:.0} gap {:.5} y {:.4} top {:.1}",
                    m.angle_between(DVec3::Y).to_degrees(),
                    m.z.atan2(m.x).to_degrees(),
                    t.distance - r - c.skin_width,
                    (t.point - o).dot(up),
                    top.angle_between(up).to_degrees()
                );
            }
            println!();
        }
        p = feet;
    }
}
