package jarlab;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.processing.Processor;

/** Loads the annotation processors of one job. {@code src/processors.rs} finds them. */
final class Processors implements Closeable {
    /** Lombok takes long to load, and many jobs use it. By the path of its JAR. */
    private static final Map<String, ClassLoader> LOMBOKS = new HashMap<>();

    private URLClassLoader loader;

    /** None, unless one of them has something to do. Then all, since each may write what another one processes. */
    List<Processor> load() throws IOException {
        ClassLoader parent = Processors.class.getClassLoader();
        for (String jar : Host.call("lombok")) {
            if (!LOMBOKS.containsKey(jar)) {
                LOMBOKS.put(jar, loaderOf(parent, jar));
            }
            parent = LOMBOKS.get(jar);
        }
        loader = loaderOf(parent, Host.call("processor path"));
        Thread.currentThread().setContextClassLoader(loader);
        List<WatchedProcessor> processors = new ArrayList<>();
        for (String name : Host.call("processors")) {
            processors.add(new WatchedProcessor(name, loader));
        }
        return processors.stream().anyMatch(WatchedProcessor::isNeeded) ? List.copyOf(processors) : List.of();
    }

    URL resource(String path) {
        return loader.findResource(path);
    }

    private static URLClassLoader loaderOf(ClassLoader parent, String... paths) throws IOException {
        URL[] urls = new URL[paths.length];
        for (int index = 0; index < paths.length; index++) {
            urls[index] = new File(paths[index]).toURI().toURL();
        }
        return new URLClassLoader(urls, parent);
    }

    @Override
    public void close() throws IOException {
        Thread.currentThread().setContextClassLoader(Processors.class.getClassLoader());
        if (loader != null) {
            loader.close();
        }
    }
}
