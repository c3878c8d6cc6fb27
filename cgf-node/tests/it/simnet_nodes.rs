//! SIMNET over UDP, between running nodes and through the gateway.

use crate::harness::{Folder, eventually, free_port};
use crate::wire::*;

#[test]
fn a_simnet_tank_is_seen_by_simnet_and_by_dis_until_it_is_removed() {
    let (folder, [dis_port, simnet_port]) = (Folder::new(), [free_port(), free_port()]);
    // Hills, so that there is pitch and roll to carry.
    folder.write(
        "s.toml",
        "[terrain]\nkind = 'generated'\norigin = '50N,11.5E'\nsize = 4000",
    );
    let line = format!(
        "gateway --duration 2m --set a.port={dis_port} --set b.port={simnet_port} --set b.protocol=simnet \
         --set simnet.origin=50N,11.5E --set simnet.size=4000"
    );
    let gateway = folder.spawn(folder.command(&words(&line)));
    wait_for_log(&gateway, "[b] sending");
    let simnet = ["s.toml", "--set", "network.protocol=simnet"];
    let observers = [
        folder.node(simnet_port, 200, &simnet),
        folder.node(dis_port, 300, &["s.toml"]),
    ];
    let owner = folder.node(simnet_port, 100, &simnet);

    let truth = eventually("free ground", {
        let mut x_m = 1000;
        let owner = &owner;
        move || {
            x_m += 100;
            let created = owner.ctl(&format!(
                "create Red t72 {x_m},3000 heading 123 force opposing"
            ));
            (created.status == Some(0)).then(|| owner.ask("show Red"))
        }
    });
    assert!(
        truth["pitch"]
            .as_f64()
            .unwrap()
            .hypot(truth["roll"].as_f64().unwrap())
            > 0.2,
        "{truth}"
    );
    for observer in &observers {
        let seen = eventually("the tank", || observer.ask("list remote").get(0).cloned());
        for key in ["name", "id", "type", "force"] {
            assert_eq!(seen[key], truth[key], "{key}");
        }
        for key in ["x", "y", "alt", "heading", "pitch", "roll"] {
            assert_near(&seen[key], truth[key].as_f64().unwrap(), 0.02);
        }
    }
    owner.ctl("remove Red").ok();
    for observer in &observers {
        eventually("the tank to go", || {
            (observer.ask("status")["remote_entities"] == 0).then_some(())
        });
    }
}
