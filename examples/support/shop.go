package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// refundLimit is how many cents of one order the agent may refund unasked.
const refundLimit = 50_00

// The model may read these errors. Any other, such as the database's, goes to the log alone.
// Someone else's order gets the same answer as one that does not exist.
var (
	//tool:error
	errNoOrder = errors.New("the customer has no such order")
	//tool:error
	errNoCancel = errors.New("the customer has no such order that has yet to ship")
	//tool:error
	errNoRefund = errors.New("the customer has no such delivered order with that much left to refund")
)

// A Shop has the agent's tools as its methods.
type Shop struct{ db *sql.DB }

// OrderID is the ID on the receipt, such as A-1042. If unknown, call [Shop.ListOrders].
//
//tool:pattern ^A-\d{4}$
type OrderID string

// An Order is one purchase.
type Order struct {
	ID       OrderID `json:"id"`
	Product  string  `json:"product"`
	State    string  `json:"state"` // placed, shipped, delivered or cancelled
	Cents    int     `json:"price_cents"`
	Refunded int     `json:"refunded_cents"`
}

// A Review is what a member of the public wrote about a product.
type Review struct {
	Stars int    `json:"stars"`
	Text  string `json:"text"`
}

// ListOrders lists the customer's 20 latest purchases, newest first. Use it when
// they name a product and give no ID.
//
//tool:read
//tool:request Show me my orders.
func (s *Shop) ListOrders(ctx context.Context, c Customer) ([]Order, error) {
	return query(ctx, s.db, (*Order).columns, `
		SELECT `+orderColumns+` FROM orders
		WHERE customer = $1 ORDER BY id DESC LIMIT 20`, c)
}

// OrderStatus looks up how far one order has come, and how much of it has been
// refunded. Use it when the customer asks where a parcel is.
//
//tool:read
//tool:request Where is A-1042?
func (s *Shop) OrderStatus(ctx context.Context, c Customer, orderID OrderID) (Order, error) {
	return lookUp(ctx, s.db, c, orderID)
}

// CancelOrder stops an order that has not shipped yet, for good.
//
//tool:destructive
//tool:timeout 10s
//tool:request I have changed my mind, so please cancel A-1043.
func (s *Shop) CancelOrder(ctx context.Context, c Customer, orderID OrderID) (Order, error) {
	return oneOrder(ctx, s.db, errNoCancel, `
		UPDATE orders SET state = 'cancelled'
		WHERE customer = $1 AND id = $2 AND state = 'placed'
		RETURNING `+orderColumns, c, orderID)
}

// RefundOrder pays back part or all of the price of a delivered order. Use it when
// the goods were faulty.
//
//tool:write
//tool:approve overLimit
//tool:timeout 10s
//tool:request The kettle leaks. Refund $20 of A-1041.
func (s *Shop) RefundOrder(
	ctx context.Context,
	c Customer,
	orderID OrderID,
	// The amount, in US cents: 1250 is $12.50.
	//tool:minimum 1
	//tool:maximum 1000000
	cents int,
) (Order, error) {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return Order{}, err
	}
	defer tx.Rollback()

	// After a crash nobody knows whether a refund was paid. If someone approves it
	// again, it comes with the first attempt's key, and so is paid only once.
	first, err := insertOnce(ctx, tx, `
		INSERT INTO refunds (idempotency_key, order_id, cents) VALUES ($1, $2, $3)`,
		cmp.Or(runtime.IdempotencyKey(ctx), rand.Text()), orderID, cents)
	if err != nil {
		return Order{}, err
	}
	if !first {
		return lookUp(ctx, tx, c, orderID)
	}

	// Another conversation may have refunded since overLimit looked, so the
	// statement holds an unapproved call to the limit as well.
	order, err := oneOrder(ctx, tx, errNoRefund, `
		UPDATE orders SET refunded = refunded + $3
		WHERE customer = $1 AND id = $2 AND state = 'delivered' AND refunded + $3 <= cents
			AND ($4 OR refunded + $3 <= $5)
		RETURNING `+orderColumns, c, orderID, cents, runtime.Approved(ctx), refundLimit)
	if err != nil {
		return Order{}, err
	}
	if err := tx.Commit(); err != nil {
		// The database may have committed, and only its answer been lost.
		return Order{}, errors.Join(runtime.ErrOutcomeUnknown, err)
	}
	return order, nil
}

// overLimit counts earlier refunds too, so that many small ones cannot pass for
// what one large one could not. If it cannot tell, it asks.
func (s *Shop) overLimit(ctx context.Context, c Customer, orderID OrderID, cents int) bool {
	o, err := s.OrderStatus(ctx, c, orderID)
	return err != nil || o.Refunded+cents > refundLimit
}

// ProductReviews returns the latest 10 opinions that other shoppers wrote of a product.
//
//tool:read
//tool:untrusted
//tool:param product The product's name in the singular, such as kettle.
//tool:request Are there reviews of kettle?
func (s *Shop) ProductReviews(ctx context.Context, product string) ([]Review, error) {
	return query(ctx, s.db, (*Review).columns, `
		SELECT stars, text FROM reviews
		WHERE product = lower($1) ORDER BY id DESC LIMIT 10`, product)
}

const orderColumns = "id, product, state, cents, refunded"

func (o *Order) columns() []any  { return []any{&o.ID, &o.Product, &o.State, &o.Cents, &o.Refunded} }
func (r *Review) columns() []any { return []any{&r.Stars, &r.Text} }

func lookUp(ctx context.Context, db querier, c Customer, orderID OrderID) (Order, error) {
	return oneOrder(ctx, db, errNoOrder, `
		SELECT `+orderColumns+` FROM orders WHERE customer = $1 AND id = $2`, c, orderID)
}

// oneOrder returns the order that a statement yields, or else the error none. Each
// write has its rules in its WHERE clause, so they hold against other writers too.
func oneOrder(ctx context.Context, db querier, none error, statement string, args ...any) (Order, error) {
	orders, err := query(ctx, db, (*Order).columns, statement, args...)
	if err != nil || len(orders) == 0 {
		return Order{}, cmp.Or(err, none)
	}
	return orders[0], nil
}
