package manual

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/libraries/check"
	"github.com/toolgen/toolgen/internal/libraries/manual/db"
)

func TestExamples(t *testing.T) {
	for _, c := range []struct{ tool, args, want string }{
		{ToolGetAuthor, `{"id":7}`, `{"ID":7,"TeamID":0,"Name":"Ada","Bio":null,"Books":[{"Title":"Notes"}]}`},
		{ToolUpdateAuthor, `{"ID":7,"TeamID":2}`, `"path":"/TeamID"`},
		{ToolTotal, `{"bill":1050,"tip":200}`, `1250`},
		{ToolTotal, `{"bill":-1}`, `it must not be negative`},
		{ToolUsualTip, `{"bill":2000}`, `200`},
		{ToolRegister, `{"email":"a@example.com","seats":1,"teams":["a"]}`, `"path":"/teams/0"`},
	} {
		if got := check.Call(t, Tools(new(db.Queries)), c.tool, c.args).Content; !strings.Contains(got, c.want) {
			t.Errorf("%s %s gives %s, want %s", c.tool, c.args, got, c.want)
		}
	}
}
