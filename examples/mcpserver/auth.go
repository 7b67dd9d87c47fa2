package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

// User is the person on whose behalf a tool runs. It is in no schema, so the
// model cannot choose it.
//
//tool:inject currentUser
type User string

type userKey struct{}

func withUser(ctx context.Context, user User) context.Context {
	return context.WithValue(ctx, userKey{}, user)
}

// currentUser returns the owner of the request's bearer token or, over stdio,
// the user that the server was started for. With neither, the call is denied.
func currentUser(ctx context.Context) (User, bool) {
	if token := auth.TokenInfoFromContext(ctx); token != nil {
		return User(token.UserID), true
	}
	user, ok := ctx.Value(userKey{}).(User)
	return user, ok
}

// staticTokens returns a verifier for a list such as "ada=TOKEN,grace=TOKEN".
// In your own server, check tokens with your identity provider instead.
func staticTokens(list string) (auth.TokenVerifier, error) {
	// Tokens are looked up by hash, so that timing tells nothing about them.
	owners := map[[sha256.Size]byte]string{}
	for pair := range strings.SplitSeq(list, ",") {
		name, token, _ := strings.Cut(strings.TrimSpace(pair), "=")
		if name == "" || token == "" {
			return nil, errors.New("want a list such as ada=TOKEN,grace=TOKEN")
		}
		hash := sha256.Sum256([]byte(token))
		if other, taken := owners[hash]; taken {
			return nil, fmt.Errorf("%s and %s have the same token", other, name)
		}
		owners[hash] = name
	}
	return func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		name, ok := owners[sha256.Sum256([]byte(token))]
		if !ok {
			return nil, auth.ErrInvalidToken
		}
		return &auth.TokenInfo{UserID: name}, nil
	}, nil
}
