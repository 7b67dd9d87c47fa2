-- name: GetCustomer :one
SELECT * FROM customers WHERE id = ?;

-- name: GetBook :one
SELECT * FROM books WHERE id = ?;

-- name: SearchBooks :many
SELECT * FROM books
WHERE instr(lower(title), lower(sqlc.arg(text))) > 0
ORDER BY title
LIMIT sqlc.arg(limit);

-- name: CreateReview :one
INSERT INTO reviews (book_id, customer_id, stars, comment)
VALUES (?, ?, ?, ?)
RETURNING *;
