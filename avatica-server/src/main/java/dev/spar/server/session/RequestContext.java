package dev.spar.server.session;

import org.jspecify.annotations.Nullable;

/**
 * What a request and the job that works for it tell each other. It belongs to the serving thread,
 * since Avatica's interfaces lie between the two and cannot pass it on.
 */
public final class RequestContext implements AutoCloseable {
  private static final ThreadLocal<@Nullable RequestContext> CURRENT = new ThreadLocal<>();

  private final String id;
  private volatile @Nullable Caller caller;
  private volatile String script = "";
  private volatile boolean abandoned;

  private RequestContext(String id) {
    this.id = id;
  }

  /** It is the calling thread's until it is closed. */
  public static RequestContext open(String id) {
    RequestContext context = new RequestContext(id);
    CURRENT.set(context);
    return context;
  }

  /** Null under the embedded driver. */
  static @Nullable RequestContext current() {
    return CURRENT.get();
  }

  public String id() {
    return id;
  }

  /** Null until the request has been admitted. */
  public @Nullable Caller caller() {
    return caller;
  }

  public void setCaller(Caller admitted) {
    caller = admitted;
  }

  /** The name of the script file that it runs, or empty. */
  public String script() {
    return script;
  }

  void setScript(String name) {
    script = name;
  }

  /** Says that no one waits for the reply any more. */
  public void abandon() {
    abandoned = true;
  }

  /** Why its work should stop, if it should. */
  @Nullable Failure reasonToStop() {
    Caller asking = caller;
    if (asking != null && asking.isRevoked()) {
      return new Failure("ACCESS_DENIED", "the token has been changed or withdrawn");
    }
    return abandoned ? new Failure("HUNG_UP", "the client has hung up") : null;
  }

  @Override
  public void close() {
    CURRENT.remove();
  }
}
