//! Decides who may come in, and as whom.

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use liveling_host::room::Role;
use std::io;
use subtle::ConstantTimeEq;

/// Keeps the page to its own host, and out of other sites' frames.
/// It draws a world's SVG files as images, from blobs.
const POLICY: &str = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The transcoder of KTX2 textures makes functions from text, so its worker may, and may do nothing else.
const TRANSCODER: (&str, &str) =
    ("/ktx2-worker.js", "default-src 'none'; script-src 'unsafe-eval'");

/// How requests prove their [`Role`].
#[derive(Clone)]
pub enum Guard {
    /// Only this computer can connect, and whoever uses it owns the world.
    Private,
    /// Every path starts with one of two tokens.
    Shared { owner: String, guest: String },
}

impl Guard {
    /// A shared door, with new tokens of 128 bits.
    pub fn shared() -> io::Result<Self> {
        let token = || {
            let mut bytes = [0; 16];
            getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
            io::Result::Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
        };
        Ok(Self::Shared { owner: token()?, guest: token()? })
    }

    /// Whether a page from `origin` was served as `host`. Nothing if either cannot be read.
    fn is_own(&self, origin: &HeaderValue, host: &str) -> Option<bool> {
        let (origin, host): (Uri, Authority) =
            (origin.to_str().ok()?.parse().ok()?, host.parse().ok()?);
        let usual = if origin.scheme_str()? == "https" { 443 } else { 80 };
        let port = origin.port_u16().unwrap_or(usual);
        // A proxy may leave out any port. With no token to ask for, that would let in the pages of
        // this computer's other servers.
        let is_port = match (host.port_u16(), self) {
            (None, Self::Shared { .. }) => true,
            (named, _) => named.unwrap_or(usual) == port,
        };
        Some(is_port && origin.host()?.eq_ignore_ascii_case(host.host()))
    }

    /// The request's role and its path without the token, or why it is refused.
    fn admit<'a>(
        &self,
        headers: &HeaderMap,
        path: &'a str,
    ) -> Result<(Role, &'a str), &'static str> {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let host = host.ok_or("The request names no host.")?;
        // A browser lets any site open a WebSocket to us, but tells us which site it is.
        let is_own = |origin: &HeaderValue| self.is_own(origin, host).unwrap_or(false);
        if !headers.get(header::ORIGIN).is_none_or(is_own) {
            return Err("Pages from other sites may not use this server.");
        }
        match self {
            // Another site can point a name of its own at this computer.
            Self::Private if is_local(host) => Ok((Role::Owner, path)),
            Self::Private => Err("This server answers only to localhost. To share it, use --host."),
            Self::Shared { owner, guest } => {
                let refusal = "This world needs the whole link that `liveling play` printed.";
                let (token, _) =
                    path.get(1..).and_then(|path| path.split_once('/')).ok_or(refusal)?;
                let is = |secret: &str| bool::from(token.as_bytes().ct_eq(secret.as_bytes()));
                let role = is(owner).then_some(Role::Owner).or(is(guest).then_some(Role::Guest));
                Ok((role.ok_or(refusal)?, &path[1 + token.len()..]))
            }
        }
    }
}

fn is_local(host: &str) -> bool {
    let names = ["127.0.0.1", "localhost", "[::1]"];
    let is_named =
        |host: Authority| names.iter().any(|name| host.host().eq_ignore_ascii_case(name));
    !host.contains('@') && host.parse().is_ok_and(is_named)
}

/// Stands before every route.
pub async fn guard(State(door): State<Guard>, mut request: Request, next: Next) -> Response {
    let admitted = door.admit(request.headers(), request.uri().path());
    let policy =
        if admitted.is_ok_and(|(_, path)| path == TRANSCODER.0) { TRANSCODER.1 } else { POLICY };
    let query = request.uri().query().map_or(String::new(), |query| format!("?{query}"));
    let mut response = match admitted.map(|(role, path)| (role, format!("{path}{query}").parse())) {
        Ok((role, Ok(path))) => {
            *request.uri_mut() = path;
            request.extensions_mut().insert(role);
            next.run(request).await
        }
        Ok((_, Err(_))) => StatusCode::BAD_REQUEST.into_response(),
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, text)| (name, HeaderValue::from_static(text))));
    response
}
