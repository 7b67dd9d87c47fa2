#!/bin/sh
# Compiles order.proto for the open and for the opaque API. It needs protoc.
# Each copy gets a proto package of its own, so that one program can hold both.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for api in open opaque; do
  mkdir "$scratch/$api"
  sed "s/^package shop;/package $api;/" order.proto >"$scratch/$api/order.proto"
  protoc --plugin=protoc-gen-go="$(GOWORK=off go tool -n protoc-gen-go)" --proto_path="$scratch" \
    --go_out=. --go_opt=paths=source_relative,M$api/order.proto=./$api \
    --go_opt=default_api_level=API_"$(echo $api | tr a-z A-Z)" $api/order.proto
done
