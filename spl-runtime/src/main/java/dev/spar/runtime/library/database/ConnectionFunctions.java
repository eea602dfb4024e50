package dev.spar.runtime.library.database;

import dev.spar.adapters.jdbc.DataSource;
import dev.spar.adapters.jdbc.DataSources;
import dev.spar.adapters.jdbc.Database;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Job;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opening and closing connections, and their transactions. */
public final class ConnectionFunctions {
  /** Starts an example: {@code d} is a database with a table t, of the rows 1,a and 2,b. */
  static final String SAMPLE =
      "(d=connect@l(\"org.h2.Driver\",\"jdbc:h2:mem:\"),"
          + "d.execute(\"create table t(id int primary key,s varchar) as values (1,'a'),(2,'b')\"),";

  /** The letters for JDBC's levels, which are 0, 1, 2, 4 and 8. */
  private static final String LEVELS = "nuc r   s";

  private ConnectionFunctions() {}

  public record Manner(
      @Option(letter = 'l', doc = "Turn field names to lower case.") boolean lowerCase,
      @Option(letter = 'e', doc = "Go on after SQL fails, and let db.error() tell.")
          boolean recordsErrors) {}

  @SplFunction(
      form = "connect(source, url)",
      doc =
          "Opens a connection to a data source that the configuration names; or, given a URL, through the JDBC driver of that class.",
      pure = false)
  @Example(
      spl = "connect(\"org.h2.Driver\",\"jdbc:h2:mem:\").query@1x(\"select 1+1\")",
      gives = "2")
  public static Database connectTo(
      Object source, @Nullable String url, Manner manner, Context context) {
    Job job = context.job();
    String name = source.toString();
    if (url != null) {
      job.access().require(AccessPolicy.Permission.JDBC_URLS);
    }
    DataSource target =
        url == null
            ? DataSources.of(job).named(name)
            : new DataSource("the database", Map.of("driver", name, "url", url));
    Database database = new Database(target, job, manner.lowerCase(), manner.recordsErrors());
    database.product();
    return database;
  }

  @SplFunction(
      form = "db.close()",
      doc = "Closes a connection, undoing what was not committed.",
      pure = false)
  @Example(spl = SAMPLE + "d.close())", gives = "null")
  public static @Nullable Object close(Database database) {
    database.close();
    return null;
  }

  @SplFunction(form = "db.commit()", doc = "Makes the changes so far last.", pure = false)
  @Example(
      spl =
          SAMPLE
              + "d.execute@k(\"delete from t\"),d.commit(),d.rollback(),d.query@i(\"select id from t\"))",
      gives = "[]")
  public static @Nullable Object commit(Database database, Context context) {
    database.commit(context);
    return null;
  }

  @SplFunction(
      form = "db.rollback(savepoint)",
      doc =
          "Undoes the changes since the last commit, or since a savepoint; false if there is no such savepoint.",
      pure = false)
  @Example(
      spl = SAMPLE + "d.execute@k(\"delete from t\"),d.rollback(),d.query@i(\"select id from t\"))",
      gives = "[1, 2]")
  public static boolean rollback(Database database, @Nullable String savepoint) {
    return database.rollback(savepoint);
  }

  @SplFunction(
      form = "db.savepoint(name)",
      doc = "Marks a place in the transaction for db.rollback.",
      pure = false)
  @Example(spl = SAMPLE + "d.savepoint(\"p\"),d.rollback(\"p\"))", gives = "true")
  public static boolean savepoint(Database database, String name) {
    database.savepoint(name);
    return true;
  }

  @SplFunction(
      form = "db.error()",
      doc = "The code of the last failure on a connect@e connection, or 0. Reading it clears it.",
      pure = false)
  @Example(spl = SAMPLE + "d.error())", gives = "0")
  public static @Nullable Object error(
      Database database,
      @Option(letter = 'm', doc = "Give the message, or null.") boolean asMessage) {
    return database.takeError(asMessage);
  }

  public record Level(
      @Option(letter = 'n', doc = "No transactions.") boolean none,
      @Option(letter = 'u', doc = "Read uncommitted.") boolean uncommitted,
      @Option(letter = 'c', doc = "Read committed.") boolean committed,
      @Option(letter = 'r', doc = "Repeatable read.") boolean repeatable,
      @Option(letter = 's', doc = "Serializable.") boolean serializable) {
    @Nullable Integer jdbc() {
      boolean[] chosen = {none, uncommitted, committed, repeatable, serializable};
      int strictest = chosen.length - 1;
      while (strictest >= 0 && !chosen[strictest]) {
        strictest--;
      }
      return strictest < 0 ? null : LEVELS.indexOf("nucrs".charAt(strictest));
    }
  }

  @SplFunction(
      form = "db.isolate()",
      doc =
          "Sets the isolation level that an option names, and gives the letter of the one before.",
      pure = false)
  @Example(spl = SAMPLE + "[d.isolate@s(),d.isolate()])", gives = "[\"c\", \"s\"]")
  public static @Nullable String isolate(Database database, Level level) {
    int previous = database.isolate(level.jdbc());
    return previous < LEVELS.length() ? LEVELS.substring(previous, previous + 1) : null;
  }
}
