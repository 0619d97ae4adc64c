#include "plan/suggest_words.h"

#include <glib.h>
#include <string.h>

static const char known_words[] =
    "able absence absent accept access accident account accrual accuracy acid acre act action active activity actor "
    "actual adapt add address adjust adjustment admin admission admit adopt adult advance advice advise affect "
    "affiliate after age agency agenda agent agreement aid air aircraft airline airport aisle alarm album alcohol "
    "alert alias alive allocation allow allowance alpha alter alternate altitude amount analysis analyst angle animal "
    "annual answer apartment applicant application apply appointment approval approve area arrival arrive art article "
    "artist assay assess assessment asset assign assignee assignment assist assistant attach attack attempt attend "
    "attendance attitude attribute auction audience audio audit author authority auto available average award away "
    "back bad badge bag balance ball band bank bar barcode base basic basin basis basket batch bath bathroom battery "
    "beach bed bedroom before begin benefit best beta bias bid bike bill billion bin birth birthday black block blood "
    "blue board boat body bond bonus book border born borough bottom bought bounce bound box brake branch brand break "
    "breed bridge broker brought browser bucket budget buffer build bulk bundle bus business buy cabin cable calendar "
    "call calorie camp campaign campus cancel cancer candidate cap capacity capital caption car carbon card care "
    "career cargo carrier cart carton case cash cast casual category causal cause cell census center chain chair "
    "chance change channel chapter charge chart chat check child children choice cholesterol churn citizen city claim "
    "class clean clear click client climate clinic clock close cloud club cluster coach coast coat code cohort cold "
    "collect collection college color column command comment commercial commission commit committee commodity common "
    "community company compensation complaint complement complete compliance compliant compliment component "
    "concentration condition confidence confirm connection consent constant consumer consumption contact container "
    "content contest context continent contract contribution control conversation conversion convert copy core corner "
    "correct cost council counsel count counter country county coupon courier course court cover coverage create "
    "creation creator credit crew crime crop cross currency current custom customer cycle daily dairy damage data "
    "database date day dead deadline deal death debit debt decade decision decrease deduction default defeat defect "
    "defense deficit degree delay delete deliver delivery delta demand density department departure dependent deposit "
    "depot depreciation depth describe description desert design desk dessert destination detail develop device "
    "diagnosis diameter diary diet difference digit dimension direct direction director disable discharge discount "
    "disease disk dispatch display distance distribution district dividend division doctor document dollar domain "
    "donation donor door dosage dose down download draft draw drive drop drug dual due duration duty early earn east "
    "edge edit edition editor education effect effective efficiency effort election electric element elevation "
    "eligible email emigration emission employ employee employment empty enable end energy engagement engine engineer "
    "enrollment enter entity entry environment episode equipment equity error estate estimate ethnicity evaluation "
    "even event exam except excerpt exchange excise exclude exercise exist exit expect expense experience experiment "
    "expert expiration expire expiry export exposure express extension extent external extra face facility fact "
    "factor factory faculty fail failure fall false family fare farm fast fat father fault favorite feature fee feed "
    "feedback feet female field figure file fill film filter final finance find fine finish fire firm first fiscal "
    "fish fit fix flag flat fleet flight flood floor flour flow folder follow food foot force forecast foreign forest "
    "form format formula forward foul found fraction frame fraud free freight frequency friend from front fruit fuel "
    "full function fund future gain game gap garage gas gate gender gene general generation generic genetic genre "
    "genus gift give given glucose goal gold golf good grace grade grain gram grand grant graph great green grid "
    "gross ground group growth guard guest guide half hall hand handle hard hash head health heart heat heavy height "
    "help high hire history hit hold hole holiday home horse hospital host hotel hour house household human humidity "
    "ice idea identifier identity idle image immigration impact import impression inactive inbound inch incidence "
    "incident include income increase increment index indicator individual industry infant infection inflation inflow "
    "information initial injury inland inner input insert inspection install instance institution instruction "
    "instructor instrument insurance intake intent interest intern internal internet interval interview intranet "
    "inventory invest investment investor invite invoice island issue item job join journal journey judge key keyword "
    "kind king label labor lake land lane language large last late latency latitude launch law layer lead league "
    "learn lease least leave ledger left legal legion lend length less lesson letter level lever liability library "
    "license life lift light like limit line link liquid list live load loan local locale location lock log login "
    "logo logout long longitude loose lose loss lost lot low loyalty lunch machine made mail main maintenance major "
    "make male manage manual manufacturer map margin marital mark market martial mass master match material math "
    "matrix maximum meal mean measure measurement meat medal media median medical medication medicine medium meet "
    "member membership memo memory mentor menu merchant merge message metal meter method metric middle mile mileage "
    "milk million minimum minor minute miss mission mobile modal mode model modify module moisture moment money "
    "monitor month moral morale morbidity mortality mortgage mother motion motor mount mouse mouth move movie "
    "multiple municipality music name nation national nationality native nature near need negative neighborhood net "
    "network new news next nickname night nitrate nitrite node noise normal north note notice number nurse object "
    "objective observation occupancy occupation odds offense offer office offline offset oil old online open operate "
    "operation operator opponent opportunity option order organization origin original other outbound outcome outer "
    "outflow outlet output over overall overdue overtime own oxygen pace pack package packet page paid pain paint "
    "pair pallet panel paper parameter parcel parent park part partial participant partition partner party pass "
    "passenger passport password past patch patent path patient pattern pay payee payment payroll peak penalty "
    "pending pension people percent percentage percentile perform performance period permit person personal personnel "
    "phase phone photo phrase physician pick pickup picture piece pilot pipe pitch pixel place plain plan plane "
    "planet plant plate platform play plot point police policy poll pool popular population port portal portfolio "
    "portion position positive post postage postal potential pound power practice precipitation precision predict "
    "prediction preference prefix premium prescription presence present president press pressure preview previous "
    "price pride primary prime principal principle print prior priority privacy private prize probability problem "
    "procedure process produce product production profession professor profile profit program progress project "
    "promotion property proportion proposal prospect protein protocol provide province provision public publication "
    "publish pulse pump purchase purpose quality quantile quantity quarter quartile query question queue quiet quit "
    "quite quota quote race rack radio radius rail rain rainfall raise range rank rate ratio ration raw reach "
    "reaction read ready real reason rebate recall receipt receive recent reception recipe recipient record recover "
    "recovery red referee reference referral refund region register registration regular reject relation relationship "
    "release religion remark remote remove renewal rent rental repair repeat reply report representative request "
    "require research reservation reserve reset residence resident resolution resolve resource respondent response "
    "rest restaurant result retail retain retention retire retry return revenue reverse review revision reward rice "
    "ride right ring rise risk river road role roll roof room root round route router row royalty rule run rural "
    "safety salary sale salt sample save scale scan scene schedule schema scheme school science scope score screen "
    "search season seat second secondary secret section sector secure security seed segment select sell semester send "
    "senior sensor sent sentence sentiment sequence serial series serve service session set settle settlement severe "
    "severity sex shape share sheet shelf shell shift ship shipment shirt shop short shot show side sign signal "
    "signature silver simple single site size skill sleep slope slot slow small smoke snow social sodium software "
    "soil solar sold solution song sort sound source south space spare special specialty species specific specimen "
    "speed spend spent split sponsor sport spot spread spring square stack staff stage stake stamp stand standard "
    "star start state statement static station statistic status statute stay steam step stick stock stone stop "
    "storage store storm story strain strategy stream street strength stress strike string stroke structure student "
    "studio study style subject submission submit subscribe subscription subtotal suburb success suffix sugar suit "
    "suite sum summary summer supervisor supplier supply support surface surgery surname surplus survey survive "
    "switch symbol symptom system table tag take talk tank target tariff task taste tax taxi teach team technology "
    "temperature template tenant tenure term terminal termination territory test text theme thickness third thread "
    "threat threshold ticker ticket tide tier tile time timestamp timezone tip tire title today token toll tone tool "
    "top topic torque total touch tour tower town trace track tract trade traffic trail train trait transaction "
    "transfer transit transition translation transport travel treat treatment tree trend trial trigger trip truck "
    "true trust tuition turn turnover tweet type under union unique unit university update upgrade upload upper urban "
    "usage use username utility vacancy vacation vaccine valid validation value valve van variable variance variant "
    "variation variety vector vehicle velocity vendor venue verify version vessel victim video view village violation "
    "visa visibility visible vision visit visitor voice volt voltage volume vote voucher wage waist wait walk wall "
    "wallet war ward warehouse warm warn warranty waste watch water watt wave wealth weapon weather web website week "
    "weekday weekend weigh weight well west wheel white whole wholesale width win wind window wine wing winner winter "
    "wire withdrawal woman women wood word work world worth write yard year yellow yield young zero zone ";

// clang-format off
/* The usual form, then the others. */
static const char *const forms[] = {
    "account acct acc", "address addr adr", "amount amt", "apartment apt", "average avg", "balance bal",
    "birthdate dob dateofbirth birthday", "canceled cancelled", "catalog catalogue", "category categ",
    "center centre ctr", "color colour", "count cnt", "country ctry cntry", "currency ccy", "customer cust", "date dt",
    "defense defence", "department dept", "description desc descr", "destination dest", "difference diff",
    "document doc", "email emailaddress emailaddr mailaddress", "employee emp", "enrollment enrolment",
    "favorite favourite", "firstname fname givenname forename", "frequency freq", "height ht", "id identifier",
    "information info", "invoice inv", "labor labour", "language lang", "lastname lname surname familyname",
    "latitude lat", "length len", "license licence", "location loc", "longitude lon long lng", "manager mgr",
    "manufacturer mfr", "maximum max", "message msg", "meter metre", "minimum min", "neighborhood neighbourhood",
    "number no num nbr nr", "offense offence", "organization organisation org", "percent pct perc percentage",
    "phone tel telephone phonenumber phoneno phonenum telno telephonenumber", "population pop",
    "postcode zip zipcode postalcode", "previous prev", "product prod", "program programme", "quantity qty",
    "reference ref", "sequence seq", "source src", "standard std", "temperature temp", "timestamp ts", "timezone tz",
    "total tot ttl", "transaction txn trx", "value val", "version ver", "volume vol", "week wk", "weight wt wgt",
    "year yr",
};
// clang-format on

static const struct {
    WordTrait trait;
    const char *words;
} trait_lists[] = {
    {WORD_FILLER, "of the and"},
    {WORD_MOVABLE, "amount average code count date id maximum minimum name percent status total type"},
    {WORD_WHEN, "at on date datetime time timestamp"},
    {WORD_PERIOD, "second minute hour day night week month quarter year time period"},
};

typedef struct {
    const char *usual_form;
    unsigned traits;
    bool is_known;
} Entry;

static Entry *enter(GHashTable *entries, const char *word)
{
    Entry *entry = g_hash_table_lookup(entries, word);
    if (!entry) {
        entry = g_new0(Entry, 1);
        g_hash_table_insert(entries, g_strdup(word), entry);
    }
    return entry;
}

/* Marks each word of a list with what `mark` has. */
static void enter_list(GHashTable *entries, const char *list, Entry mark)
{
    g_auto(GStrv) words = g_strsplit(list, " ", -1);
    for (char **word = words; *word && **word; word++) {
        Entry *entry = enter(entries, *word);
        entry->usual_form = mark.usual_form ? mark.usual_form : entry->usual_form;
        entry->traits |= mark.traits;
        entry->is_known |= mark.is_known;
    }
}

static gpointer make_entries(gpointer unused G_GNUC_UNUSED)
{
    GHashTable *entries = g_hash_table_new(g_str_hash, g_str_equal);
    enter_list(entries, known_words, (Entry){.is_known = true});
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *usual = g_strndup(forms[i], strcspn(forms[i], " "));
        enter_list(entries, forms[i], (Entry){.usual_form = g_intern_string(usual)});
    }
    for (size_t i = 0; i < G_N_ELEMENTS(trait_lists); i++)
        enter_list(entries, trait_lists[i].words, (Entry){.traits = trait_lists[i].trait});
    return entries;
}

static Entry look_up(const char *word)
{
    static GOnce once = G_ONCE_INIT;
    const Entry *entry = g_hash_table_lookup(g_once(&once, make_entries, NULL), word);
    return entry ? *entry : (Entry){0};
}

static bool is_inflected(const char *word)
{
    static const char *const endings[][2] = {{"s", ""},   {"es", ""},   {"ies", "y"}, {"ed", ""},    {"ed", "e"},
                                             {"er", ""},  {"er", "e"},  {"ing", ""},  {"ing", "e"},  {"ly", ""},
                                             {"ers", ""}, {"ers", "e"}, {"ings", ""}, {"ings", "e"}, {"ied", "y"}};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (!g_str_has_suffix(word, endings[i][0]))
            continue;
        g_autofree char *root = g_strndup(word, strlen(word) - strlen(endings[i][0]));
        g_autofree char *stem = g_strconcat(root, endings[i][1], NULL);
        if (look_up(stem).is_known)
            return true;
    }
    return false;
}

bool word_is_known(const char *word)
{
    return look_up(word).is_known || is_inflected(word);
}

const char *word_usual_form(const char *word)
{
    return look_up(word).usual_form;
}

bool word_has_trait(const char *word, WordTrait trait)
{
    return look_up(word).traits & trait;
}
