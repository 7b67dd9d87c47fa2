package tools

import "time"

// A Clock is a result that needs no argument.
type Clock struct {
	Zone   string `json:"zone"`
	Offset int    `json:"offset"`
}

// OfficeZone tells which time zone the head office keeps.
//
//tool:read
func OfficeZone() Clock { return Clock{"Europe/Berlin", 60} }

// A TicketQuery has many optional keys, of which a call sends few.
type TicketQuery struct {
	// Words to look for in the subject and the body.
	Text string `json:"text,omitempty"`
	// The login of whoever opened it.
	Author string `json:"author,omitempty"`
	// The login of whoever works on it.
	Assignee string `json:"assignee,omitempty"`
	// The team and the queue, such as billing/refunds.
	//tool:pattern ^[a-z]+(/[a-z]+)*$
	Queue string `json:"queue,omitempty"`
	// How far it has come.
	//tool:enum new open pending solved closed
	State string `json:"state,omitempty"`
	// Labels that it must all have.
	Labels []string `json:"labels,omitempty"`
	// The earliest last change.
	Since *time.Time `json:"since,omitempty"`
	// The latest last change.
	Until *time.Time `json:"until,omitempty"`
	// Whether it has missed its deadline.
	Overdue *bool `json:"overdue,omitempty"`
	// The field to order by.
	//tool:enum created updated priority
	Sort string `json:"sort,omitempty"`
	// Whether the order is reversed.
	Descending bool `json:"descending,omitempty"`
	// From the page before.
	Cursor string `json:"cursor,omitempty"`
	// The most tickets to return.
	//tool:minimum 1
	//tool:maximum 20
	Limit int `json:"limit,omitempty"`
}

// A Ticket is one request for help.
type Ticket struct {
	ID      int64     `json:"id"`
	Subject string    `json:"subject"`
	Labels  []string  `json:"labels"`
	Score   float64   `json:"score"`
	Updated time.Time `json:"updated"`
}

// A TicketList is a result that is longer than its arguments.
type TicketList struct {
	Tickets []Ticket `json:"tickets"`
}

var tickets = func() (all []Ticket) {
	for i := range int64(20) {
		all = append(all, Ticket{
			ID:      4_820_113 + i*977,
			Subject: "Refund for a parcel that arrived damaged is still missing",
			Labels:  []string{"refund", "damaged"},
			Score:   1 / float64(3+i),
			Updated: time.Unix(1_800_000_000+i*86_413, 0).UTC(),
		})
	}
	return all
}()

// SearchTickets finds customers' requests for help by their words, owner and state.
//
//tool:read
func SearchTickets(q TicketQuery) TicketList { return TicketList{tickets[:q.Limit]} }

// An Event is one entry of a calendar.
type Event struct {
	// The ID that the calendar gave it.
	//tool:format uuid
	ID string `json:"id"`
	// When it is to begin.
	Start time.Time `json:"start"`
	// Where attendees can join.
	//tool:format uri
	Link string `json:"link"`
}

// An Agenda is a list of values that all have a format.
type Agenda struct {
	// The meetings to move.
	Events []Event `json:"events"`
}

// MoveEvents gives calendar entries new starting times.
//
//tool:write
func MoveEvents(a Agenda) Receipt { return Receipt{len(a.Events)} }

// A Series is a list of numbers with all their digits.
type Series struct {
	// The readings, oldest first.
	//tool:minItems 1
	Values []float64 `json:"values"`
}

// PlotSeries draws sensor readings as a line chart on the dashboard.
//
//tool:write
func PlotSeries(s Series) Receipt { return Receipt{len(s.Values)} }

// A Payload is JSON of no fixed shape.
type Payload struct {
	// The name of the subscriber.
	//tool:minLength 1
	Hook string `json:"hook"`
	// Whatever the subscriber expects.
	Body map[string]any `json:"body"`
}

// FireWebhook posts a JSON body to a subscriber that an administrator has set up.
//
//tool:write
func FireWebhook(p Payload) Receipt { return Receipt{len(p.Body)} }

// An Upload is binary data.
type Upload struct {
	// The file's name, with its extension.
	//tool:minLength 1
	Name string `json:"name"`
	// The contents of the file.
	Data []byte `json:"data"`
}

// UploadImage adds a picture to the shop's media library.
//
//tool:write
func UploadImage(u Upload) Receipt { return Receipt{len(u.Data)} }
