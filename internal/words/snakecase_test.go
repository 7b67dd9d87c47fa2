package words

import "testing"

func TestSnakeCase(t *testing.T) {
	for name, want := range map[string]string{
		"OrderStatus": "order_status", "GetHTTPStatus": "get_http_status", "ListIDs": "list_ids", "firstID": "first_id",
		"URLsFor": "urls_for", "ParseIPv4": "parse_ipv4", "S3Bucket": "s3_bucket", "HTTP2Server": "http2_server",
		"Get_Thing": "get_thing", "x": "x", "already_snake": "already_snake", "DNSServer": "dns_server", "ÜberAll": "über_all",
	} {
		if got := SnakeCase(name); got != want {
			t.Errorf("SnakeCase(%q) = %q, want %q", name, got, want)
		}
	}
}
