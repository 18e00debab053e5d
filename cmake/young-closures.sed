# V8 takes `object.property = () => …` for a method that will last, and makes the closure in the old generation. From
# there it keeps all that it can see alive until a full collection: for a closure made by a request, the whole
# request. V8 does so only when the function is the entire right-hand side.
s/^( +[][A-Za-z0-9_$.#]+[].][A-Za-z0-9_$#]* = )((async )?(\([^()]*\) =>|function\b))/\1false ? 0 : \2/
