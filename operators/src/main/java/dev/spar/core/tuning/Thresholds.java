package dev.spar.core.tuning;

/**
 * Every size at which the engine changes its way of working, with its usual value and its value in
 * the {@link TestMode}. None may change a result. A limit that users can meet, or that a file
 * format sets, does not belong here.
 *
 * <p>They are static and final, so the JIT compiles them as constants.
 */
public final class Thresholds {
  // Batches and tasks

  /** The default of {@code spl.batchRows}. */
  public static final int BATCH_ROWS = of(32_768, 4);

  /**
   * A sequence of this many batches is scanned in longer ones, which spend less on getting going.
   */
  public static final int LONG_SEQUENCE_BATCHES = of(48, 5);

  /** How many times as long. A small heap has small regions, which such a column would outgrow. */
  public static final int LONG_BATCH = of(Runtime.getRuntime().maxMemory() > 2L << 30 ? 3 : 1, 2);

  /** The default of {@code spl.threads}. */
  public static final int THREADS = of(Runtime.getRuntime().availableProcessors(), 3);

  /** The share of the memory budget that one task read ahead is taken to need. */
  public static final int READ_AHEAD_TASK_BYTES = of(8 << 20, 1);

  /** The rows first tested for the end of a cursor's group; the number then doubles. */
  public static final int RUN_FIRST_CHUNK_ROWS = of(16, 1);

  /** The most rows tested at once for the end of a cursor's group. */
  public static final int RUN_LARGEST_CHUNK_ROWS = of(1 << 14, 4);

  /** The bytes of one read or write of a file, few enough to stay in the cache. */
  public static final int TRANSFER_BYTES = of(128 << 10, 512);

  /** The results of a cluster's tasks that wait in the driver's memory; the rest wait on disk. */
  public static final int CLUSTER_HELD_BYTES = of(32 << 20, 2000);

  /** The most neighbours that the tasks of a cluster lend each other. */
  public static final int LENT_ROWS = of(1000, 3);

  // Planning

  /** Below this, planning would cost more than it could save. */
  public static final int PLANNED_ROWS = of(50_000, 4);

  /** Below this, holding a join's larger input costs too little to change sides. */
  public static final int JOIN_SWAP_ROWS = of(10_000, 3);

  /** SQL merges two ordered inputs if each is expected to have more rows. */
  public static final int MERGE_JOIN_ROWS = of(1_000_000, 4);

  /** The most tables whose every join order is tried. Each one more takes three times as long. */
  public static final int SEARCHED_JOIN_TABLES = of(9, 3);

  /** The rows from which a field's statistics are estimated. */
  public static final int STATISTICS_SAMPLE_ROWS = of(2000, 3);

  /** The rows after which a join's filter is given up if it has dropped too few. */
  public static final int FILTER_TRIAL_ROWS = of(200_000, 8);

  /** The rows from which SQL first takes the types of a table's columns. */
  public static final int SQL_SAMPLE_ROWS = of(2_000, 2);

  // Generated code

  /** The rows, over all calls of an expression, at which a kernel repays compiling. */
  public static final int KERNEL_HEAT = of(20_000, 6);

  /** The same for the first kernel of a process, which also loads the compiler. */
  public static final int FIRST_KERNEL_HEAT = of(400_000, 6);

  /** The rows that repay finding a kernel that an earlier run has compiled. */
  public static final int KNOWN_KERNEL_HEAT = of(1_000, 3);

  /** The rounds after which the body of a {@code for} is compiled. */
  public static final int LOOP_HEAT = of(50_000, 2);

  /** The same for the first loop of a process, which also loads the compiler. */
  public static final int FIRST_LOOP_HEAT = of(1_000_000, 2);

  /** A kernel reads a table of up to this many rows in place, in whatever order. */
  public static final int CACHED_STORE_ROWS = of(100_000, 3);

  /** The scattered rows that one task gathers for a kernel that carries state. */
  public static final int GATHER_TASK_ROWS = of(8192, 2);

  /** Reads of a table that are further apart than this count as a jump. */
  public static final int NEARBY_ROWS = of(64, 1);

  /** The places at which a kernel looks for such jumps. */
  public static final int JUMP_PROBES = of(32, 3);

  /** From here on, the strings that a kernel gives become a dictionary if they repeat. */
  public static final int CODED_OUTPUT_ROWS = of(1024, 3);

  /** The texts of dates that a kernel keeps, once it has made as many; a power of two. */
  public static final int KEPT_DATE_LABELS = of(2048, 2);

  /** The most items that the sliding windows of a batch are copied to, for a step on them all. */
  public static final int WINDOW_LIST_ITEMS =
      of((int) Math.min(1 << 22, Runtime.getRuntime().maxMemory() >> 9), 40);

  /** The widest range of integers whose members a kernel finds in a bitmap. */
  public static final int MEMBER_BITMAP_BITS = of(1 << 24, 100);

  /** From here on, assignments to a field write a column at a time. */
  public static final int COLUMN_WRITE_ROWS = of(48, 3);

  // Columns and dictionaries

  /** Text is no longer interned once this many strings, most of all so far, were new. */
  public static final int DICTIONARY_TRIAL = of(2048, 3);

  /** A merged dictionary of this size is given up if most strings are still new. */
  public static final int LARGE_DICTIONARY = of(1 << 16, 4);

  /** A kernel searches a dictionary of up to this size for a constant. */
  public static final int SEARCHED_DICTIONARY = of(64, 2);

  /** Beyond this many strings, those that a block of keys is compared with are fetched together. */
  public static final int CACHED_STRINGS = of(1 << 13, 2);

  /** The keys of such a block. */
  public static final int STRING_BLOCK = of(128, 3);

  /** A larger pool of text belongs to a loaded table, which is alive anyway. */
  public static final int BATCH_POOL_STRINGS = of(1 << 20, 8);

  /** From here on, the fields of kept records are copied in parallel. */
  public static final int PARALLEL_COPY_ROWS = of(100_000, 4);

  /** The rows of a store whose copies are noted in one array. */
  public static final int MOVED_PAGE_ROWS = of(1024, 2);

  /** Work on up to one in this many rows of a table is done row by row. */
  public static final int ROW_BY_ROW_SHARE = of(64, 2);

  /** A sequence of this length loses its first member without moving the others. */
  public static final int QUEUE_MEMBERS = of(64, 3);

  /** A sequence that has been lengthened this often in a row is then lengthened in place. */
  public static final int APPENDS_BEFORE_SHARING = of(8, 2);

  /** A text of this length is joined to others without being copied. */
  public static final int ROPE_CHARS = of(1024, 4);

  /** Neighbouring pieces of such a text are copied into one up to this length. */
  public static final int ROPE_LEAF_CHARS = of(128, 3);

  // Aggregates

  /**
   * From this length on, an aggregate of a window with an open end is looked up in running totals.
   */
  public static final int OPEN_WINDOW_ROWS = of(128, 2);

  /** The fewest rows that one thread deals into groups. */
  public static final int BUCKET_TASK_ROWS = of(1 << 16, 2);

  /** With so many rows for each group, a batch is summed apart and its sums then added. */
  public static final int ROWS_A_SUMMED_GROUP = of(256, 2);

  /** The parts that an aggregate holds before it joins them. */
  public static final int LOOSE_PARTS = of(16, 2);

  /** The rows that {@code top} in a grouping holds before it drops the beaten ones. */
  public static final int TOP_BUFFER_ROWS = of(1024, 1);

  // Keys and indexes

  /** The keys of a batch that are numbered one by one, before blocks are used. */
  public static final int SINGLE_KEYS = of(64, 2);

  /** The keys of such a block. */
  public static final int KEY_BLOCK = of(512, 3);

  /** A hash table of more keys than this outgrows the cache. */
  public static final int CACHED_KEYS = of(1 << 16, 3);

  /** So many keys at once are added to such a table partition by partition. */
  public static final int PARTITIONED_KEY_ROWS = of(1 << 17, 5);

  /** The bits of a hash that choose its partition. */
  public static final int KEY_PARTITION_BITS = of(8, 1);

  /** The keys that one task deals into partitions, or hashes. */
  public static final int KEY_TASK_ROWS = of(1 << 16, 4);

  /** The text keys that are hashed, numbered and compared at a time. */
  public static final int TEXT_KEY_ROWS = of(4096, 3);

  /** The bits of the hash that stands for a long string. */
  public static final int TEXT_HASH_BITS = of(62, 4);

  /** From here on, the keys of a batch are numbered in bulk. */
  public static final int BULK_KEYS = of(64, 3);

  /** The keys that are held as Java strings before they are held as bytes. */
  public static final int BOXED_STRING_KEYS = of(1 << 13, 2);

  /** The most Java strings that are turned into bytes at once. */
  public static final int ENCODED_STRING_KEYS = of(1 << 17, 6);

  /** Up to so many pairs of keys, new ones are rare enough to be added one by one. */
  public static final int SINGLE_KEY_PAIRS = of(1024, 3);

  /** The bits of a word into which the parts of a key are packed. */
  public static final int PACKED_KEY_BITS = of(62, 5);

  /** Up to so many bounds are each compared with a value, rather than bisected. */
  public static final int COUNTED_BANDS = of(8, 2);

  /** A shorter sequence is scanned as fast as it is hashed. */
  public static final int INDEXED_MEMBERS = of(16, 3);

  /** An index costs as much as this many scans of its sequence. */
  public static final int SCANS_BEFORE_INDEX = of(6, 1);

  /** A shorter sequence is searched by a condition as fast without an index. */
  public static final int SEARCHED_MEMBERS = of(64, 3);

  /** An index for equalities costs as much as this many scans by a kernel. */
  public static final int SCANS_BEFORE_HASHING = of(16, 1);

  /** The same for one that is sorted for a range. */
  public static final int SCANS_BEFORE_SORTING = of(32, 1);

  /** A call on a shorter sequence is made again rather than remembered. */
  public static final int MEMO_MEMBERS = of(128, 2);

  /** The most results that are remembered for one call. */
  public static final int MEMO_ENTRIES = of(1 << 15, 6);

  /** Up to so many matches of a search are read, rather than summarised by its index. */
  public static final int WALKED_MATCHES = of(32, 1);

  /** So many searches of a large table are worth a kernel that makes them all at once. */
  public static final int BULK_SEARCHES = of(4096, 3);

  /** A total for each of this many keys stays in a core's cache. */
  public static final int CACHED_TOTALS = of(200_000, 2);

  /** The most matches that the searches of one batch list together, unless each has few. */
  public static final int BATCH_MATCHES = of(1 << 22, 12);

  /** The partial sums that make one sum of the next level of an index. */
  public static final int SUM_TREE_FAN_OUT = of(8, 2);

  /** Below this, building a join's index costs no more than looking for one. */
  public static final int REMEMBERED_INDEX_ROWS = of(32, 3);

  /** From here on, a table that is mostly deleted rows moves to a new store. */
  public static final int ABANDONED_ROWS = of(4096, 4);

  // Grouping

  /** From here on, rows are put aside and aggregated in partitions. */
  public static final int MANY_GROUPS = of(1 << 12, 2);

  /** With more strings than this in its pool, a text key costs more to hash than to compare. */
  public static final int FOLLOWING_KEY_STRINGS = of(1000, 1);

  /** The rows of a batch that show whether aggregating it alone would pay. */
  public static final int GROUP_SAMPLE_ROWS = of(256, 3);

  /** It would not if they have more keys than this. */
  public static final int GROUP_SAMPLE_KEYS = of(240, 2);

  /** The rows that are put aside before they are aggregated, unless the groups are far more. */
  public static final int GROUP_BACKLOG_ROWS = of(1 << 18, 8);

  /** From here on, the fields of a grouping's result are made in parallel. */
  public static final int PARALLEL_GROUPS = of(100_000, 3);

  /** The text keys that one task packs. */
  public static final int PACKED_TEXT_BLOCK = of(1 << 14, 2);

  /** The rows that show whether distinct values are better found by sorting. */
  public static final int DISTINCT_TRIAL_ROWS = of(1 << 15, 4);

  /** The fewest rows that are then sorted at once. */
  public static final int DISTINCT_SORT_ROWS = of(1 << 22, 6);

  // Joins

  /** A join's filter is a bitmap of up to this size for any number of keys, since that is exact. */
  public static final int EXACT_KEY_BITMAP_BITS = of(1 << 23, 4);

  /** The candidates of a row that a semi join tries before it lists the others. */
  public static final int FIRST_CANDIDATES = of(8, 1);

  /** The partitions of a join or a distinct count that does not fit in memory. */
  public static final int HASH_PARTITIONS = of(64, 3);

  /** The rows that one task of {@code switch} looks up. */
  public static final int SWITCH_TASK_ROWS = of(1 << 14, 2);

  /** The pairs that one task of a join makes. */
  public static final int JOIN_TASK_PAIRS = of(1 << 16, 3);

  /** The rows of one key of a merge join stay in one batch up to here. */
  public static final int MERGE_KEY_ROWS = of(1 << 20, 8);

  // Sorting

  /**
   * The rows of each input that a merge looks at to choose the order of codes. Fewer would change
   * answers.
   */
  public static final int MERGE_SAMPLE_ROWS = of(1024, 64);

  /** Up to here, comparing rows costs less than turning their keys into words. */
  public static final int COMPARED_ROWS = of(12, 2);

  /** The fewest rows that one thread sorts. */
  public static final int SORT_TASK_ROWS = of(1 << 16, 2);

  /** A radix sort leaves ranges of up to this length to an insertion sort. */
  public static final int INSERTION_SORT_ROWS = of(32, 2);

  /** From here on, two narrow keys are sorted as one word. */
  public static final int PAIRED_KEY_ROWS = of(1 << 17, 4);

  /** The places at which such rows are tested for being in order already. */
  public static final int ORDER_PROBES = of(64, 2);

  /** The rows that a search for the first few holds before it drops the beaten ones. */
  public static final int TOP_CUT_ROWS = of(4096, 2);

  /** The most leading rows, over all groups, that are tracked to drop others early. */
  public static final int GROUP_TOP_ROWS = of(1 << 20, 8);

  // Spilling

  /** The sorted runs that are merged at once. */
  public static final int MERGED_RUNS = of(64, 3);

  /** The fewest rows in a block of a sorted run. */
  public static final int RUN_BLOCK_ROWS = of(512, 2);

  /** The default of {@code spl.memory}: what a job's operators hold before they spill. */
  public static final long MEMORY_BYTES =
      TestMode.ON ? 2 << 10 : Runtime.getRuntime().maxMemory() * 2 / 5;

  // Text and JSON

  /** The text that one task reads, and the sample from which types are first taken. */
  public static final int TEXT_MORSEL_BYTES = of(1 << 20, 32);

  /** A setting of fewer rows a batch is kept to exactly, at the cost of parallelism. */
  public static final int EXACT_BATCH_ROWS = of(8192, 4);

  /** Read beyond a morsel, in the hope of reaching the end of its last row. */
  public static final int TEXT_OVERLAP_BYTES = of(2 << 10, 8);

  /** The least that is read in addition when that hope fails. */
  public static final int TEXT_EXTENSION_BYTES = of(4 << 10, 8);

  /** A thread keeps a morsel's buffer for the next one up to this size. */
  public static final int TEXT_KEPT_BUFFER_BYTES = of(2 << 20, 64);

  /** The text that is searched at a time for its decimal mark. */
  public static final int DECIMAL_MARK_BLOCK_BYTES = of(64 << 10, 32);

  /** The first read of a text, for its header. */
  public static final int TEXT_HEAD_BYTES = of(2 << 10, 16);

  /** The bytes whose separators are marked at a time, so that the marks stay in cache. */
  public static final int TEXT_BLOCK_BYTES = of(16 << 10, 16);

  /** Marked beyond such a block, for its last row. */
  public static final int TEXT_BLOCK_OVERLAP_BYTES = of(256, 16);

  /** The strings of a morsel's column that are interned even if all differ. */
  public static final int TEXT_DICTIONARY_TRIAL = of(256, 1);

  /** A stretch of an ordered text this short is read rather than cut again. */
  public static final int ORDERED_STRETCH_BYTES = of(64 << 10, 64);

  /** The bytes of a compressed or recoded text that are decoded at a time. */
  public static final int DECODED_BLOCK_BYTES = of(32 << 10, 32);

  /** Decoded text beyond this goes to a temporary file. */
  public static final int DECODED_MEMORY_BYTES = of(4 << 20, 64);

  /** The rows that are turned into text at a time. */
  public static final int FORMATTED_ROWS = of(8192, 3);

  /** A write of more is staged in a file, and an append of more has a journal. */
  public static final int WRITE_BUFFER_BYTES = of(16 << 10, 64);

  /** The JSON that one task reads. */
  public static final int JSON_MORSEL_BYTES = of(1 << 20, 32);

  /** The JSON lines from which the fields are first taken. */
  public static final int JSON_SAMPLE_BYTES = of(16 << 20, 64);

  /** From here on, the fields of JSON objects are assembled in parallel. */
  public static final int PARALLEL_JSON_OBJECTS = of(50_000, 3);

  // Binary files

  /** The rows of a stream that show their types before an Arrow schema is written. */
  public static final int ARROW_SAMPLE_ROWS = of(65_536, 6);

  /** The rows of a full Parquet page. */
  public static final int PAGE_ROWS = of(32_768, 2);

  /** The rows of a full row group, which is a whole number of pages. */
  public static final int ROW_GROUP_ROWS = of(8 * 32_768, 6);

  /** A change to a composite table joins row groups smaller than this to their neighbours. */
  public static final int SMALL_ROW_GROUP_ROWS = of(4096, 3);

  /** The Parquet that one task decodes. */
  public static final int PARQUET_MORSEL_BYTES = of(8 << 20, 256);

  /** The values that show whether a dictionary can pay. */
  public static final int PARQUET_DICTIONARY_TRIAL = of(8192, 3);

  /** Once this many strings differ, and most of them do, a dictionary no longer pays. */
  public static final int BTX_DICTIONARY_TRIAL = of(1024, 3);

  /** More keys than this are sought in a composite table as so many ranges. */
  public static final int LOOKUP_RANGES = of(256, 2);

  /**
   * A cursor of fewer rows that joins a composite table has its keys sought, and the rest is not
   * read.
   */
  public static final int LOOKED_UP_ROWS = of(16_384, 3);

  /** The files of a dataset that one task reads: at most so many, with so many bytes in all. */
  public static final int FILES_A_MORSEL = of(64, 2);

  public static final int SMALL_FILES_BYTES = of(1 << 20, 64);

  /** The text files whose first rows give a guess at the types of a dataset. */
  public static final int SAMPLED_FILES = of(8, 1);

  /** Less waste than this in a composite table is not worth a copy. */
  public static final int TOLERATED_WASTE_BYTES = of(1 << 20, 64);

  /** The XML of a sheet that is gathered before it is compressed. */
  public static final int SHEET_HELD_CHARACTERS = of(1 << 16, 64);

  // Databases

  /** SQLite nests an expression for each "or", and SQL Server takes 2,100 parameters. */
  public static final int KEYS_A_QUERY = of(100, 3);

  /** The rows of one round trip: enough to hide its cost, and few enough for wide rows. */
  public static final int FETCH_ROWS = of(4096, 2);

  /** Beyond this many parameters, a list goes to a database as one value. */
  public static final int LIST_PARAMETERS = of(10_000, 2);

  /** A batch of a query's rows ends at about this size. */
  public static final int RESULT_BATCH_BYTES = of(4 << 20, 128);

  private Thresholds() {}

  private static int of(int usual, int shrunken) {
    return TestMode.ON ? shrunken : usual;
  }
}
