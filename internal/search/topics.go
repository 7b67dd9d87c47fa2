package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/words"
)

// fillers are the terms of words that a request has for politeness or emphasis.
var fillers = sync.OnceValue(func() words.Set {
	return words.RootSet(`please help want need like know tell hi hello hey thanks kindly assist able let try
		wonder interested sure good great best really specific specifically various use tool based new one way
		something anything information details including possible available`)
})

// sameTopic maps a term to the others that share a line of topics with it.
var sameTopic = sync.OnceValue(func() map[string][]string {
	related := map[string][]string{}
	for line := range strings.Lines(topics) {
		terms := termsOf(line)
		for _, term := range terms {
			for _, other := range terms {
				if other != term && !slices.Contains(related[term], other) {
					related[term] = append(related[term], other)
				}
			}
		}
	}
	return related
})

// topics has a line of everyday words for each subject that tools are often about. They
// are not synonyms, which [words.Root] knows: one of them only hints at the others.
const topics = `
weather forecast rain snow temperature wind humidity storm sunny climate
travel trip vacation holiday itinerary tour tourist destination sightseeing
flight airline airport airfare fly plane aviation
hotel accommodation lodging hostel resort stay
book reserve reservation appointment
map route directions navigate distance
location place address coordinates nearby city geocode
transit train bus subway metro railway transport
car vehicle automobile auto drive
food recipe meal cook dish ingredient cuisine diet nutrition
restaurant dining dinner lunch cafe eat food
shop buy purchase product store order cart retail
price cost fee rate cheap expensive quote budget
discount coupon deal sale promo voucher
pay payment charge bill invoice checkout
refund reimburse repay
finance money bank financial loan credit mortgage
stock share equity ticker market invest portfolio trading dividend finance
crypto cryptocurrency bitcoin ethereum blockchain coin token wallet nft
currency exchange dollar euro forex
company business firm corporation enterprise organization
customer client buyer contact
user account member profile person people
job career hire employment resume recruit vacancy interview cv
house home apartment property rent estate housing
law legal court lawyer legislation regulation statute
health medical doctor patient disease medicine drug clinical symptom
fitness workout exercise gym training
sport football soccer basketball baseball tennis league team match
game play puzzle gaming
music song playlist album artist track
movie film cinema tv series episode
video youtube clip footage
audio sound voice speech podcast transcript
image photo photograph screenshot graphic draw illustration
chart graph plot diagram visualize
news headline article breaking
trend trending popular hot top ranking
latest recent current newest now today
history historical past previous
research paper academic scholar study journal publication scientific
learn course education teach lesson tutorial study quiz
book novel author literature
translate translation language
summary summarize overview digest
write compose draft rewrite
email mail inbox
message chat sms conversation reply
notify notification alert remind reminder
calendar event meeting schedule appointment agenda
time date clock timezone
task todo ticket issue bug
note memo notebook
file document pdf attachment
spreadsheet excel sheet workbook csv table
presentation slide powerpoint ppt deck
web website site page webpage url link browser online
scrape crawl extract parse
social twitter tweet instagram facebook reddit
marketing advertising ad campaign seo
review rating feedback opinion comment
recommend suggest advice recommendation
code program script programming source software
database sql table query
package library dependency module
deploy release publish
error failure exception fault crash
login authenticate signin credential password
permission access role privilege
security vulnerability threat
save store write export download
upload import attach
copy duplicate clone fork
move rename transfer
merge combine join
convert transform
compare difference diff versus
count number total sum
average mean
open launch
close finish complete resolve
list get search
status state progress
setting configuration preference option
label tag category
math equation formula arithmetic algebra calculus
probability odds chance likelihood random
statistics metrics analytics score performance
physics force energy velocity speed mass
chemistry chemical molecule compound element
biology gene dna cell protein species
animal wildlife species pet bird
plant garden tree crop farm
space astronomy planet star satellite
art painting sculpture museum gallery artist
religion church faith god
politics government election president vote
war battle treaty empire king monarch history
tax income salary revenue profit earnings
insurance policy claim coverage
shipping delivery shipment parcel tracking courier
inventory stock warehouse supply
employee staff worker colleague team
phone call telephone mobile
server host machine instance cluster container
log trace monitor metric
git commit branch repository
pr pull
click press tap button
enable disable toggle switch
`
