package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// shutdownGrace is how long the runs in progress get to finish.
const shutdownGrace = 30 * time.Second

// listen serves handler until the process is told to end.
func listen(ctx context.Context, addr string, handler http.Handler, out io.Writer) error {
	ctx, restoreSignals := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer restoreSignals()
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Listening on http://%s\n", listener.Addr())
	if listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		handler = onlyLocalNames(handler)
	} else {
		fmt.Fprintln(out, "This example has no login: whoever can reach it acts as the customer.")
	}

	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	restoreSignals() // a second Ctrl-C ends the process at once
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	return server.Shutdown(grace)
}

// onlyLocalNames refuses a site that has pointed its own name at this machine, which a
// browser would take for the same origin.
func onlyLocalNames(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		if host != "localhost" && !net.ParseIP(host).IsLoopback() {
			http.Error(w, "use localhost as the host", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
