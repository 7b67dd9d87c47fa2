package directive

import "testing"

func TestReflow(t *testing.T) {
	for _, test := range []struct{ name, comment, want string }{
		{"lines", "One\ntwo.  \n", "One two."},
		{"paragraphs", "One.\n\nTwo\nthree.\n", "One.\n\nTwo three."},
		{"list as gofmt writes it", "Pick:\n  - a, which\n    wraps\n  - b\n\nEnd.\n", "Pick:\n- a, which wraps\n- b\n\nEnd."},
		{"list before gofmt", "Pick:\n\n* a, which\n  wraps\n\n* b\n\nEnd.\n", "Pick:\n- a, which wraps\n- b\n\nEnd."},
		{"numbered list", "Steps:\n 1. Look.\n 2. Leap.\n", "Steps:\n1. Look.\n2. Leap."},
		{"a number that wrapped", "It defaults to\n10. More is slow.\n", "It defaults to 10. More is slow."},
		{"code", "As in:\n\n\tif a {\n\t\tb\n\t}\n\nEnd.\n", "As in:\n\nif a {\n\tb\n}\n\nEnd."},
		{"markers", "The name.\n+optional\n+listType=map\n+k8s:beta\n\n+1 is not one.\n", "The name.\n\n+1 is not one."},
		{"none", "", ""},
	} {
		if got := Reflow(test.comment); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestDropName(t *testing.T) {
	for _, test := range []struct {
		name       string
		on         Target
		text, want string
	}{
		{"OrderStatus", OnFunc, "OrderStatus looks up an order.", "Looks up an order."},
		{"OrderStatus", OnFunc, "OrderStatus for one user.", "OrderStatus for one user."},
		{"SetUser", OnFunc, "SetUser status to away.", "SetUser status to away."},
		{"ListAll", OnFunc, "ListAll this user's orders.", "ListAll this user's orders."},
		{"Search", OnFunc, "Search issues by title.", "Search issues by title."},
		{"Limit", OnField, "Limit results to one repo.", "Limit results to one repo."},
		{"MaxAge", OnField, "MaxAge limits the age.", "MaxAge limits the age."},
		{"Labels", OnField, "Labels are the tags to match.", "The tags to match."},
		{"Target", OnField, "Target is iOS or Android.", "iOS or Android."},
		{"Span", OnType, "A Span is a range of pages.", "A range of pages."},
		{"Span", OnType, "A Spanner is a tool.", "A Spanner is a tool."},
		{"PriorityLow", OnConst, "PriorityLow waits.", "Waits."},
	} {
		if got := DropName(test.text, test.name, test.on); got != test.want {
			t.Errorf("DropName(%q) = %q, want %q", test.text, got, test.want)
		}
	}
}
