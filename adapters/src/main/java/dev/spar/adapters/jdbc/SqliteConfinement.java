package dev.spar.adapters.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/** SQLite reaches other files by attaching them, and other code as extensions. */
final class SqliteConfinement implements Confinement {
  /**
   * The pragmas act on the whole process, and the function takes the address of native code. The
   * driver offers no authorizer to deny them, but SQLite has no other way to spell a name.
   */
  private static final Pattern UNLIMITED =
      Pattern.compile("(?i)(temp|data)_store_directory|(hard|soft)_heap_limit|fts3_tokenizer");

  private static final Pattern VACUUM_IN_PLACE =
      Pattern.compile("(?i)\\s*vacuum(\\s+main)?[\\s;]*");

  private final SQLiteConnection connection;

  SqliteConfinement(Connection open) throws SQLException {
    connection = open.unwrap(SQLiteConnection.class);
    connection.getDatabase().enable_load_extension(false);
  }

  @Override
  public void admit(String sql) throws SQLException {
    Matcher name = UNLIMITED.matcher(sql);
    if (name.find()) {
      throw Confinement.refusal(name.group());
    }
    // A vacuum attaches a temporary database; with "into", that is any file.
    connection.setLimit(
        SQLiteLimits.SQLITE_LIMIT_ATTACHED, VACUUM_IN_PLACE.matcher(sql).matches() ? 1 : 0);
  }
}
