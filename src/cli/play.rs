//! `play`: serves a world, or a gallery of the shipped ones, and opens it in a browser.

use super::opening::{Opening, take_over};
use super::saving::{Saving, usual_save};
use super::watch::Watch;
use super::{Outcome, Spawn, duration, note, print, steps, why};
use crate::clock;
use crate::server::{self, Guard, Show};
use if_addrs::Interface;
use indicatif::ProgressBar;
use liveling::Rules;
use liveling_engine::compiled;
use liveling_host::Session;
use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

const USUAL_PORT: u16 = 7470;

#[derive(clap::Args)]
pub struct Play {
    /// A shipped world's name, a folder or a file. With none, a gallery
    world: Option<PathBuf>,
    #[command(flatten)]
    spawn: Spawn,
    #[command(flatten)]
    saving: Saving,
    /// Do not use the save that a world such as the aquarium has in your data folder
    #[arg(long, conflicts_with = "save")]
    no_save: bool,
    /// The port to listen on; 0 is any [default: 7470, or any if that is taken]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// Let in others who have the printed link, on this address or on all
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "0.0.0.0")]
    host: Option<IpAddr>,
    /// Start with time stopped
    #[arg(long)]
    paused: bool,
    /// Run to this moment first, such as 90s or 3h, and open there, paused and with no save
    #[arg(long, value_name = "TIME", value_parser = duration, requires = "world", conflicts_with = "save")]
    at: Option<f64>,
    #[command(flatten)]
    opening: Opening,
    /// Open with the camera on this being, by name or id
    #[arg(long, value_name = "NAME", requires = "world")]
    follow: Option<String>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(play: Play) -> Outcome {
    server::need_viewer()?;
    if play.at.is_none()
        && (play.opening.scripting.inputs.is_some() || play.opening.scripting.expect.is_some())
    {
        return Err("--inputs and --expect lead up to a moment, so they need --at".into());
    }
    if play.opening.snapshot.is_some() && play.saving.save.is_some() {
        return Err(
            "--snapshot opens with no save: `liveling import` puts a snapshot into one".into()
        );
    }
    let worlds = match &play.world {
        Some(world) if play.is_of_a_moment() => vec![play.moment(liveling::load(world)?)?],
        Some(world) => vec![play.spawn(liveling::load(world)?)?],
        None if !play.spawn.set.is_empty() => return Err("--set needs a world to set it in".into()),
        None => play.gallery()?,
    };
    let watch = play.world.as_ref().and_then(|world| Watch::new(world, worlds[0].0.rules.clone()));
    let query = play.query(&worlds)?;
    let listener = play.listen()?;
    let address = listener.local_addr()?;
    let door = if play.host.is_some() { Guard::shared()? } else { Guard::Private };

    let own = if address.ip().is_unspecified() { loopback(address) } else { address };
    let link = match &door {
        Guard::Private => {
            print(&format!("http://{own}/{query}"))?;
            format!("http://{own}/{query}")
        }
        Guard::Shared { owner, guest } => {
            print(&format!("For you:    http://{own}/{owner}/{query}"))?;
            print(&format!("For guests: http://{}/{guest}/", for_guests(address)))?;
            format!("http://{own}/{owner}/{query}")
        }
    };
    let reloads = if watch.is_some() { " It reloads when you save." } else { "" };
    eprintln!("Playing.{reloads} Ctrl+C stops it.");
    if !play.no_open && open::that_detached(link).is_err() {
        eprintln!("No browser could be opened, so open that address yourself.");
    }
    server::serve(listener, door, play.world.is_none(), worlds, watch)
}

impl Play {
    /// A world whose save cannot be opened, as when it is being played already, is left out.
    fn gallery(&self) -> Outcome<Vec<(Show, Session)>> {
        let mut worlds = Vec::new();
        for name in liveling_worlds::names() {
            let rules = liveling::shipped(name)?;
            match self.spawn(rules.clone()) {
                Err(why) if compiled(&rules).rules.persistence.saved => {
                    note(&format!("`{name}` is left out: {why}."))
                }
                world => worlds.push(world?),
            }
        }
        Ok(worlds)
    }

    /// The flags as they apply to this world.
    fn settings(&self, rules: &Rules) -> Outcome<(Saving, Spawn)> {
        let (mut saving, mut spawn) = (self.saving.clone(), self.spawn.clone());
        if cfg!(feature = "save")
            && compiled(rules).rules.persistence.saved
            && saving.save.is_none()
            && !self.no_save
        {
            let path = usual_save(rules, self.world.as_deref())?;
            if self.world.is_none() {
                // The gallery's flags are not meant for a world that someone keeps.
                spawn = Spawn::default();
            }
            if !path.exists() {
                #[cfg(feature = "save")]
                self.world.iter().for_each(|world| crate::save::name_strays(&path, rules, world));
                // Each keeper gets a world of their own.
                spawn.seed = spawn.seed.or(Some(clock::now().seconds.unsigned_abs()));
            }
            note(&format!("{} is saved in {}.", rules.title(), path.display()));
            saving.save = Some(path);
        }
        Ok((saving, spawn))
    }

    fn spawn(&self, rules: Arc<Rules>) -> Outcome<(Show, Session)> {
        let (saving, mut spawn) = self.settings(&rules)?;
        let now = (rules.is_real_time() && spawn.clock.is_none()).then(clock::now);
        spawn.clock = spawn.clock.or(now);
        let mut world = saving.start(rules.clone(), &spawn, true)?;
        world.go_live(now)?;
        let (name, seed, scale) = (rules.name().to_owned(), world.seed(), world.scale());
        let options = self.spawn.options().with_seed(seed).with_scale(scale);
        let picture = liveling_worlds::picture(&name).filter(|_| self.world.is_none());
        Ok((Show { name, rules, options, picture, paused: self.paused }, world))
    }

    fn is_of_a_moment(&self) -> bool {
        self.at.is_some() || self.opening.snapshot.is_some()
    }

    /// The world as `run` would leave it at `--at`, or as its snapshot has it.
    fn moment(&self, rules: Arc<Rules>) -> Outcome<(Show, Session)> {
        let (mut world, spawn, mut script) = self.opening.open(rules, &self.spawn, self.at)?;
        let left = self.at.map_or(0, steps).saturating_sub(world.steps());
        let progress = ProgressBar::new(left);
        for _ in progress.wrap_iter(0..left) {
            script.feed(&mut world)?;
            world.step();
        }
        progress.finish_and_clear();
        take_over(&mut world)?;
        let (rules, options) = (
            world.rules().clone(),
            spawn.options().with_seed(world.seed()).with_scale(world.scale()),
        );
        let name = rules.name().to_owned();
        let show = Show { name, rules, options, picture: None, paused: true };
        Ok((show, Session::new(world, None, note)))
    }

    /// The end of the link, for a page that only watches: a moment, or someone.
    fn query(&self, worlds: &[(Show, Session)]) -> Outcome<String> {
        let Some(name) = &self.follow else {
            return Ok(if self.is_of_a_moment() { "?watch" } else { "" }.into());
        };
        let being =
            why::find(&worlds[0].1, name).ok_or(format!("nobody there is called `{name}`"))?;
        Ok(format!("?watch&follow={}", being.id().number()))
    }

    fn listen(&self) -> Outcome<TcpListener> {
        let host = self.host.unwrap_or(Ipv4Addr::LOCALHOST.into());
        let wanted = SocketAddr::new(host, self.port.unwrap_or(USUAL_PORT));
        let listener = TcpListener::bind(wanted).or_else(|error| match (error.kind(), self.port) {
            (ErrorKind::AddrInUse, None) => TcpListener::bind((host, 0)),
            _ => Err(error),
        });
        Ok(listener.map_err(|error| format!("cannot listen on {wanted}: {error}"))?)
    }
}

fn loopback(address: SocketAddr) -> SocketAddr {
    match address {
        SocketAddr::V4(_) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        SocketAddr::V6(_) => (std::net::Ipv6Addr::LOCALHOST, address.port()).into(),
    }
}

/// Where others on the network can reach a server that listens on every address.
fn public(address: SocketAddr, cards: &[Interface]) -> Option<SocketAddr> {
    let usable = |card: &&Interface| {
        let is_outward = card.is_oper_up() && !card.is_loopback() && !card.is_link_local();
        is_outward && card.ip().is_ipv4() == address.is_ipv4()
    };
    Some((cards.iter().find(usable)?.ip(), address.port()).into())
}

/// The address in the guests' link.
fn for_guests(address: SocketAddr) -> SocketAddr {
    if !address.ip().is_unspecified() {
        return address;
    }
    public(address, &if_addrs::get_if_addrs().unwrap_or_default()).unwrap_or_else(|| {
        note("No network is up, so the guests' link works only on this computer.");
        loopback(address)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use if_addrs::{IfAddr, IfOperStatus};

    #[test]
    fn the_guests_link_names_an_interface_that_is_up() {
        let mut own = if_addrs::get_if_addrs().unwrap().into_iter();
        let model = own.find(|card| card.ip().is_ipv4()).unwrap();
        let card = |ip: &str, oper_status| {
            let mut card = Interface { oper_status, ..model.clone() };
            let IfAddr::V4(address) = &mut card.addr else { unreachable!() };
            address.ip = ip.parse().unwrap();
            card
        };
        let cards = [
            card("127.0.0.1", IfOperStatus::Up),
            card("172.17.0.1", IfOperStatus::Down),
            card("192.0.2.7", IfOperStatus::Up),
        ];
        let all = "0.0.0.0:7470".parse().unwrap();
        assert_eq!(public(all, &cards), "192.0.2.7:7470".parse().ok());
        assert_eq!(public(all, &cards[..2]), None);
    }
}
