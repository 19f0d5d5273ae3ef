//! Accepts connections until it is told to stop, then lets their requests finish.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};

use crate::requests::{self, READ_TIMEOUT};
use crate::{Server, report};

const MAX_HEADER_BYTES: usize = 32 << 10;
/// Longer than any request can take, unless its sender does not read the answer.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);
/// Running out of descriptors passes as soon as slow connections time out.
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

pub async fn serve(address: SocketAddr, server: &Arc<Server>) -> Result<()> {
    let mut stop = std::pin::pin!(stop_signal()?);
    let listener = TcpListener::bind(address).await;
    let listener = listener.with_context(|| format!("cannot listen on {address}"))?;
    report(&format!("listening on http://{}", listener.local_addr()?));

    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(READ_TIMEOUT).max_buf_size(MAX_HEADER_BYTES);
    let open_connections = GracefulShutdown::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stop => break,
        };
        let (stream, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                report(&format!("cannot accept a connection: {error}"));
                sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
                continue;
            }
        };
        let server = Arc::clone(server);
        let service = service_fn(move |request| {
            let server = Arc::clone(&server);
            async move { Ok::<_, Infallible>(requests::answer(server, peer.ip(), request).await) }
        });
        tokio::spawn(open_connections.watch(http.serve_connection(TokioIo::new(stream), service)));
    }
    drop(listener);
    if timeout(SHUTDOWN_TIMEOUT, open_connections.shutdown()).await.is_err() {
        report("stopped with connections still open");
    }
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
