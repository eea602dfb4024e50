package dev.spar.adapters.jdbc;

import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.engine.Right;
import org.h2.engine.SessionLocal;
import org.h2.engine.User;
import org.h2.jdbc.JdbcConnection;
import org.h2.schema.Schema;

/** H2 keeps files, Java code and links for administrators, so a script's session is made none. */
final class H2Confinement implements Confinement {
  private static final Pattern DEFINES = Pattern.compile("CREATE|ALTER");
  private static final Pattern EXECUTE = Pattern.compile("EXECUTE(?![A-Z])");
  private static final Pattern IMMEDIATE = Pattern.compile("IMMEDIATE(?![A-Z])");
  private static final Pattern PRIVILEGED =
      Pattern.compile(
          "FILE_READ|FILE_WRITE|CSVREAD|CSVWRITE|LINK_SCHEMA|DB_OBJECT_SQL|ABORT_SESSION|CANCEL_SESSION|U&\"");

  H2Confinement(Connection connection, boolean readsOnly) throws SQLException {
    if (connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal session) {
      if (session.getUser().isAdmin()) {
        demote(session, readsOnly);
      }
    } else if (!connection.getMetaData().getURL().matches("jdbc:h2:(tcp|ssl):.*")) {
      throw new SQLException(
          "another process has the database open, so scripts cannot be confined to it");
    }
  }

  /**
   * Gives the session a user who has all rights to all schemas, or only that to read them, and no
   * others. One made by SQL would stay in the file, and could neither enter a read-only or unnamed
   * database nor run the URL's settings.
   */
  private static void demote(SessionLocal session, boolean readsOnly) throws SQLException {
    User user = new User(session.getDatabase(), 0, session.getUser().getName(), false);
    if (readsOnly) {
      for (Schema schema : session.getDatabase().getAllSchemas()) {
        user.grantRight(schema, new Right(session.getDatabase(), 0, user, Right.SELECT, schema));
      }
    } else {
      user.grantRight(
          null, new Right(session.getDatabase(), 0, user, Right.ALTER_ANY_SCHEMA, null));
    }
    try {
      Field field = SessionLocal.class.getDeclaredField("user");
      field.setAccessible(true);
      field.set(session, user);
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw new SQLException("this version of H2 needs a user who is no administrator", e);
    }
  }

  /**
   * A view or default is evaluated with the rights of whoever meets it, and H2 itself does when it
   * opens a file. So none may name a privileged function. Strings and comments are searched too,
   * which leaves no doubt about where they end.
   */
  @Override
  public void admit(String sql) {
    String upper = sql.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
    Matcher privileged = PRIVILEGED.matcher(upper);
    if (DEFINES.matcher(upper).find() && privileged.find()) {
      throw Confinement.refusal(privileged.group() + " in a definition");
    } else if (EXECUTE.matcher(upper).find() && IMMEDIATE.matcher(upper).find()) {
      throw Confinement.refusal("EXECUTE IMMEDIATE");
    }
  }
}
