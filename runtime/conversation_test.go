package runtime_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// version1 returns a conversation that was saved in format version 1. Users have
// such files, so this one must never be edited.
func version1(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/conversation_v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func version1Tools(t testing.TB, ran *journal) *runtime.Registry {
	reviews := tool("reviews", runtime.Read, tooltest.Returns("<great>", nil))
	reviews.Untrusted = true
	return registry(t, reviews, ran.tool("close", runtime.Destructive),
		tool("photo", runtime.Read, tooltest.Returns(runtime.Media{MIMEType: "image/png", Name: "a.png", Data: []byte("PNG")}, nil)),
		tool("flaky", runtime.Write, tooltest.Returns(nil, os.ErrDeadlineExceeded)))
}

func TestVersion1LoadsWholeAndResumes(t *testing.T) {
	var c runtime.Conversation
	if err := json.Unmarshal(version1(t), &c); err != nil {
		t.Fatal(err)
	}
	again, err := json.MarshalIndent(c, "", "  ")
	if diff := cmp.Diff(string(version1(t)), string(again)+"\n"); err != nil || diff != "" {
		t.Fatalf("saving it again changed it: %v\n%s", err, diff)
	}

	var ran journal
	model := tooltest.Script(tooltest.Say("Closed."))
	loop := runtime.Loop{Model: model, Tools: version1Tools(t, &ran), Subject: subject, System: "Be brief."}
	if out, err := loop.Resume(as("ann"), &c, approve(c.Pending()...)...); err != nil || out.Text != "Closed." || ran.String() != `close{"n":9007199254740993}` {
		t.Fatalf("got %+v, %v, and ran %s", out, err, &ran)
	}
	turn := model.Requests()[0].Messages[1]
	if want := `{ "signature": "a<b", "n": 9007199254740993 }`; string(turn.Native) != want || turn.StaleReasoning {
		t.Errorf("the first turn came back as %+v", turn)
	}
}

func TestDamagedConversationsAreRefused(t *testing.T) {
	whole := string(version1(t))
	for _, test := range []struct{ old, new, want string }{
		{`"version": 1`, `"version": 2, "future": true`, "version 2"},
		{`"version": 1,`, ``, "no format version"},
		{`"revision"`, `"revised"`, "damaged"},
		{`"prompt"`, `"started"`, "entry 0"},
		{`"stop": "done"`, `"stop": "later"`, "entry 1"},
		{`"call_id": "a"`, `"call_id": "z"`, "damaged"},
		{`"id": "call_1"`, `"id": "a"`, "repeated"},
		{`"entries": [`, `"entries": [{},`, "0 kinds"},
		{whole[len(whole)/2:], ``, "unexpected end"},
		{whole, `[]`, "damaged"},
	} {
		c := runtime.Conversation{ID: "kept"}
		err := json.Unmarshal([]byte(strings.Replace(whole, test.old, test.new, 1)), &c)
		if err == nil || !strings.Contains(err.Error(), test.want) || c.ID != "kept" {
			t.Errorf("with %.40s: got %v, want an error with %q", test.new, err, test.want)
		}
	}
}

// FuzzConversation checks that whatever loads is saved whole, and can be resumed.
func FuzzConversation(f *testing.F) {
	var whole runtime.Conversation
	if err := json.Unmarshal(version1(f), &whole); err != nil {
		f.Fatal(err)
	}
	for n := range len(whole.Entries) + 1 {
		part := whole
		part.Entries = whole.Entries[:n]
		data, _ := json.Marshal(part)
		f.Add(data)
	}
	tools := version1Tools(f, new(journal))
	f.Fuzz(func(t *testing.T, data []byte) {
		var c runtime.Conversation
		if json.Unmarshal(data, &c) != nil {
			return
		}
		first, _ := json.Marshal(c)
		if second, _ := json.Marshal(reload(t, &c)); string(first) != string(second) {
			t.Fatalf("saved as\n%s\nand then as\n%s", first, second)
		}
		loop := runtime.Loop{Model: tooltest.Script(tooltest.Call("photo", `{}`), tooltest.Say("Done.")), Tools: tools, Subject: subject}
		loop.Resume(as(c.Subject), &c, approve(c.Pending()...)...)
		loop.Run(as(c.Subject), &c, "More.")
		reload(t, &c)
	})
}
