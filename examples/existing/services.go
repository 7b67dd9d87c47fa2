package main

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"
	_ "modernc.org/sqlite"

	"github.com/toolgen/toolgen/examples/existing/shipping"
)

// This file stands for what a team has already: a database, and a gRPC service.
// Nothing in it knows of tools.

var (
	//go:embed schema.sql
	schema string
	//go:embed seed.sql
	seed string
)

// The services are a database in memory, and a connection to a server in this process.
type services struct {
	database   *sql.DB
	server     *grpc.Server
	connection *grpc.ClientConn
}

func startServices(ctx context.Context) (*services, error) {
	database, err := sql.Open("sqlite", ":memory:?_pragma=foreign_keys(1)")
	if err != nil {
		return nil, err
	}
	database.SetMaxOpenConns(1) // each connection would have a database of its own
	if _, err := database.ExecContext(ctx, schema+seed); err != nil {
		return nil, errors.Join(err, database.Close())
	}

	listener := bufconn.Listen(1 << 16)
	dial := func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }
	connection, err := grpc.NewClient("passthrough:///shipping",
		grpc.WithContextDialer(dial),
		grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return nil, errors.Join(err, database.Close())
	}
	server := grpc.NewServer()
	shipping.RegisterShippingServer(server, newCarrier())
	go server.Serve(listener) // it ends with Stop
	return &services{database, server, connection}, nil
}

func (s *services) stop() {
	s.connection.Close()
	s.server.Stop()
	s.database.Close()
}

// A carrier is the shipping service.
type carrier struct {
	shipping.UnimplementedShippingServer

	mu      sync.Mutex
	parcels map[int64][]*shipping.Parcel // by customer
}

func newCarrier() *carrier {
	parcel := func(id string, state shipping.Parcel_State, address string) *shipping.Parcel {
		return &shipping.Parcel{
			Id:               id,
			State:            state,
			Destination:      &shipping.Destination{Place: &shipping.Destination_Address{Address: address}},
			DueTime:          timestamppb.New(time.Date(2030, time.March, 4, 12, 0, 0, 0, time.UTC)),
			CarrierCostCents: 395,
		}
	}
	return &carrier{parcels: map[int64][]*shipping.Parcel{
		1: {parcel("P-1001", shipping.Parcel_PACKED, "1 Mill Lane, Leeds")},
		2: {parcel("P-2001", shipping.Parcel_IN_TRANSIT, "9 Dock Road, Hull")},
	}}
}

func (c *carrier) ListParcels(
	_ context.Context, r *shipping.ListParcelsRequest,
) (*shipping.ListParcelsResponse, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return proto.CloneOf(&shipping.ListParcelsResponse{Parcels: c.parcels[r.CustomerId]}), nil
}

func (c *carrier) RedirectParcel(_ context.Context, r *shipping.RedirectParcelRequest) (*shipping.Parcel, error) {
	if r.Destination.GetPlace() == nil {
		return nil, status.Error(codes.InvalidArgument, "the destination needs an address or a locker")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, parcel := range c.parcels[r.CustomerId] {
		if parcel.Id != r.ParcelId {
			continue
		}
		if parcel.State != shipping.Parcel_PACKED {
			return nil, status.Error(codes.FailedPrecondition, "the parcel has left the warehouse")
		}
		parcel.Destination = r.Destination
		return proto.CloneOf(parcel), nil
	}
	return nil, status.Error(codes.NotFound, "the customer has no such parcel")
}
