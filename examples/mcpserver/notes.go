package main

//go:generate go tool toolgen

import (
	"errors"
	"slices"
	"strings"
	"sync"
)

// Notebook holds every user's notes, in memory.
type Notebook struct {
	mu     sync.Mutex
	notes  []Note
	lastID int
}

// Note is something that a user asked to have remembered.
type Note struct {
	ID   int    `json:"id"`
	Text string `json:"text"`

	owner User
}

// Another user's note gets this error too, so that nobody learns which IDs exist.
//
//tool:error
var errNoNote = errors.New("you have no note with that ID")

// AddNote saves a note for the user. Use it when they ask you to remember something.
//
//tool:write
func (b *Notebook) AddNote(
	user User,
	// What to remember, in the user's own words.
	//tool:minLength 1
	//tool:maxLength 2000
	text string,
) Note {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lastID++
	note := Note{ID: b.lastID, Text: text, owner: user}
	b.notes = append(b.notes, note)
	return note
}

// SearchNotes finds the user's saved notes, oldest first. Use it to recall
// something, or to learn the ID of a note.
//
//tool:read
func (b *Notebook) SearchNotes(
	user User,
	// Text that a note must contain, in any letter case. Omit it to get every note.
	//tool:optional
	phrase string,
) []Note {
	b.mu.Lock()
	defer b.mu.Unlock()
	var found []Note
	for _, note := range b.notes {
		if note.owner == user && strings.Contains(strings.ToLower(note.Text), strings.ToLower(phrase)) {
			found = append(found, note)
		}
	}
	return found
}

// DeleteNote erases one of the user's notes for good. Use it only when they ask
// you to forget something.
//
//tool:destructive
//tool:param id The ID of the note. If unknown, call [Notebook.SearchNotes] first.
func (b *Notebook) DeleteNote(user User, id int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.notes, func(note Note) bool { return note.ID == id && note.owner == user })
	if i < 0 {
		return errNoNote
	}
	b.notes = slices.Delete(b.notes, i, i+1)
	return nil
}
