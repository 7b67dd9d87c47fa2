// Package parcels holds the code of docs/lint.md.
package parcels

//go:generate go run ../../../cmd/toolgen

// ParcelStatus says where a parcel is, and when it should arrive.
//
//tool:read
//tool:param code The tracking code on the receipt, such as P-1042.
//tool:request Where is parcel P-1042?
//tool:request Will P-2210 get here by Friday?
func ParcelStatus(code string) string {
	return code + " left the depot today, and should arrive tomorrow."
}

// ReturnLabel makes a prepaid label for sending a parcel back.
//
//tool:write
//tool:param code The tracking code of the parcel that was delivered.
//tool:request I want to send P-1042 back.
func ReturnLabel(code string) string {
	return "The label for " + code + " is on its way by email."
}
